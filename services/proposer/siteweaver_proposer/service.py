"""The proposer's RPCs."""

from siteweaver.observations import load_page
from siteweaver.runtime import Context
from siteweaver.v1.map_pb2 import SiteMap
from siteweaver.v1.proposer_pb2 import DescribeRequest, DescribeResponse, ProposeRequest, ProposeResponse
from siteweaver_proposer.describe import Describer, RulesDescriber
from siteweaver_proposer.prior import state_samples, transition_samples
from siteweaver_proposer.propose import RulesTaskWriter, TaskWriter


class Proposer:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._describer: Describer = RulesDescriber()
        self._writer: TaskWriter = RulesTaskWriter()

    async def Describe(self, request: DescribeRequest, _context: object = None) -> DescribeResponse:
        store = self._context.store(request.run)
        if request.HasField("state"):
            return DescribeResponse(samples=await state_samples(request.state, store, self._describer))
        return DescribeResponse(samples=await transition_samples(request.transition, store, self._describer))

    async def Propose(self, request: ProposeRequest, _context: object = None) -> ProposeResponse:
        store = self._context.store(request.run)
        site_map = await store.get_message(request.map, SiteMap)
        pages = [await load_page(store, state.observation) for state in site_map.states]
        return ProposeResponse(tasks=await self._writer.propose(site_map, pages, request.count, request.existing))
