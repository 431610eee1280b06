from tests.crawler import widget_site


async def test_every_hidden_function_is_reached_and_the_crawl_ends_by_itself(server, crawl):
    server.pages["*"] = widget_site.answer
    site_map = await crawl(server.url, max_states=400)

    reached = {asked.path.removeprefix("/go/") for asked in server.asked if asked.path.startswith("/go/")}
    assert len(widget_site.FUNCTIONS) >= 40
    assert widget_site.FUNCTIONS - reached == set()
    assert "budget" not in {left.reason for left in site_map.unexplored}
    assert len({target for target in server.targets if target.startswith(widget_site.ENDLESS)}) <= 40


async def test_a_small_budget_touches_every_section(server, crawl):
    server.pages["*"] = widget_site.answer
    site_map = await crawl(server.url, max_states=12)

    sections = {state.observation.url.split("/")[3] for state in site_map.states}
    assert sections >= {*widget_site.WIDGETS, "items", "calendar", "shoes", "words"}
    assert "budget" in {left.reason for left in site_map.unexplored}
