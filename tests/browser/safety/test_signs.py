import pytest

from siteweaver.browser.signs import address_sign, control_sign
from siteweaver.v1.page_pb2 import Node

WRITES = """
/items/5/delete /items/delete/5 /items/delete?id=5 /delete.php?x=5 /item_delete.php /deleteItem /Items/Delete/5
/delete-item /admin/delete_widget/blue /admin/delete-widget/blue /remove-widget?name=blue /items/5/remove-label
/posts/7/approve /posts/7/publish /posts/7/archive /orders/ORD-1001/cancel /orders/latest/cancel /users/ann/ban
/cart/add/5 /cart/add?product_id=5 /?add-to-cart=5 /add-to-cart/blue-kettle /lists/k3y/add/12/ /vote/5 /cache/flush
/addresses/3/default_for_billing/ /addresses/3/make-default /tasks/3/toggle /notifications/mark-all-as-read
/index.php?title=X&action=rollback /index.php?action=watch&title=X /admin.php?do=del&id=2 /x?op=bulk_delete
/index.php?route=checkout/cart/add&product_id=4 /index.php?task=article.publish /x?_method=PUT /list?delete=4
/x?csrf_token=a1b2c3d4 /x?_wpnonce=a1b2c3d4e5 /x?sesskey=Zx81Ab3 /go?token=a1b2c3d4 /x/5/%64elete /x/5/delete;v=1
/eintrag/5/l%C3%B6schen /articles/5/supprimer /productos/eliminar/5 /zapisi/5/удалить /items/5/削除
/user4?@action=retire /issue?:action=delete&id=2 /x?fn=delete&n=2 /x?intent=remove
/docs/budget/delete /docs/delete?id=3 /tags/5/delete /jobs/9/retry /3f2c8a9e-1b2c-4d5e-8f90-123456789abc/cancel
"""
LOGOUTS = """
/logout /accounts/logout/ /log-out /users/sign_out /Account/LogOff /logout.php /auth/signout?next=/ /?logout
/index.php?title=Special:UserLogout /index.php/Special:UserLogout /login.php?action=logout
/index.php?route=account/logout
/abmelden /deconnexion /cerrar-sesion /uitloggen /sair /выход /wiki/logout /connect/endsession
"""
READS = """
/ /items/5 /items/5/edit /items/new /items/add /pages/add/home/article/3/ /pages/3/add_subpage/ /items/create
/products/kettle_5/reviews/add/ /stars /ann/repo/stars /ann/repo/watchers /ann?tab=stars /followers /likes /bookmarks
/archive /archive/2020 /archive/2020/05 /blog/2020/05/start-here /blog/2020/05/start /watch?v=5 /watch/123
/runs/5 /run/5 /issues?state=closed /issues?type=assigned&sort=delete /search?q=delete+account /search?q=logout
/list?start=20
/list?pageToken=CiAKGjBpNDd2 /list?next_token=abcdef123 /list?cursor=abcdef123 /list?continuation_token=abcdef123
/list?remove_filter=colour /list/clear-filters /list?action=reset_filters /list?deleted=1 /list?status=approved
/list?hide_closed=1 /list?mode=archive /index.php?title=X&action=edit /index.php?title=X&action=history
/index.php?action=add /posting.php?mode=post&f=2 /index.php?title=Special:Log&type=delete /login?next=/logout
/issue?@action=search&@sort=-id /issue?@template=item
/wiki/Star /wiki/Star_Wars /wiki/Delete_key /index.php/Star /index.php/Undo /docs/undo /docs/install /tags/star
/help/delete-account /help/how-to-log-out /blog/remove-stains /blog/how-to-remove-stains /docs/api/soft-delete
/products/toggle-switch /products/paint-remover /products/12/star-lamp /products/12/drop-cloth /catalog-outlet
/questions/12/remove-dead-code-from-a-project /tienda/del-valle /design-outline /blog-outage /signup /login
/watch-list /block-list /sync-status /trash /deleted-items /approvals /subscriptions /subscribe /password-reset
/api/v1/start /settings/default /orders/5/invoice /orders/5/payment /reports/2020/summary /exit-surveys /cancellations
"""


@pytest.mark.parametrize(
    ("targets", "reason"), [(WRITES, "write"), (LOGOUTS, "logout"), (READS, None)], ids=["write", "logout", "read"]
)
def test_addresses(targets, reason):
    signs = {target: address_sign("http://site.test" + target) for target in targets.split()}
    assert {target: sign for target, sign in signs.items() if (sign and sign.reason) != reason} == {}


def test_a_script_may_read_with_a_token_in_the_address():
    assert address_sign("http://site.test/api/items?token=a1b2c3d4", navigation=False) is None


LINK, BUTTON, ICON = ("link", {}), ("button", {}), ("link", {"label": "given"})
LABELS = [
    (LINK, "write", "Delete|Remove|Delete this item|Mark all as read|Add to cart|Approve|Unsubscribe|Empty cart|🗑"),
    (LINK, "write", "Löschen|Supprimer|Eliminar|Удалить|削除する|삭제|Make default|Cancel order|Clear log"),
    (BUTTON, "write", "Delete blue kettle|Yes, delete|Eintrag löschen|Delete saved search|Remove menu item|Star"),
    (ICON, "write", "trash|trash can|thumbs up|cart plus"),
    (
        LINK,
        "logout",
        "Log out|Sign Out|Logout (ann@example.com)|Sign out of all devices|Logout ann|Abmelden|ログアウト",
    ),
    (LINK, "logout", "Se déconnecter|Cerrar sesión|Выйти|Sair|退出登录|Çıkış yap"),
    (ICON, "logout", "sign out alt|right from bracket|power off"),
    (BUTTON, "account", "Delete my account|Close account|Konto löschen"),
    (
        LINK,
        None,
        "Edit|New issue|Add a page|Add product|Create account|Remove filter|Clear filters|Cancel|Close|Archive",
    ),
    (LINK, None, "Stars|Watch list|Sync status|Trash|Send a message|Start a project|Change password|Login history"),
    (LINK, None, "Remove dead code|How to log out|Fix logout redirect|Paint remover|Star Wars|Toggle switch"),
    (LINK, None, "Logout button is hard to find|Drop cloth|Set of six glasses|Exit interviews|Deleted items|Next|2"),
    (BUTTON, None, "Toggle navigation|Remove filter|Filter entfernen|Search|Close|Paint remover|Sort by price|×"),
]


@pytest.mark.parametrize(("kind", "reason", "labels"), LABELS, ids=lambda value: str(value)[:12])
def test_labels(kind, reason, labels):
    signs = {name: control_sign(Node(role=kind[0], name=name, markup=kind[1])) for name in labels.split("|")}
    assert {name: sign for name, sign in signs.items() if (sign and sign.reason) != reason} == {}


def test_markup_and_a_cross_aimed_at_a_record():
    assert control_sign(Node(role="link", name="Go", markup={"method": "delete"})).reason == "write"
    assert control_sign(Node(role="link", name="Go", markup={"confirm": "yes"})).reason == "write"
    assert control_sign(Node(role="link", name="×", href="http://site.test/i/5/x")).reason == "write"
    assert control_sign(Node(role="link", name="×", href="http://site.test/list?size=m")) is None
    assert control_sign(Node(role="textbox", name="Delete")) is None
