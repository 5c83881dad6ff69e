"""The control-dependence graph of a function's probes."""

from collections.abc import Callable

from edgewise.runtimes.protocol import FunctionSite


def edges_behind(function: FunctionSite) -> Callable[[int], int]:
    """For an edge, how many of the function's edges can be reached only by way of it."""
    import networkx  # Slow to load, and a campaign that ends early never needs it.

    graph: networkx.DiGraph[int] = networkx.DiGraph()
    graph.add_node(function.id)
    parents = {**function.markers, **{edge.id: edge.parents for edge in function.edges}}
    graph.add_edges_from((parent, probe) for probe in parents for parent in parents[probe])
    dominators = networkx.immediate_dominators(graph, function.id)
    tree: networkx.DiGraph[int] = networkx.DiGraph()
    tree.add_node(function.id)
    tree.add_edges_from((above, probe) for probe, above in dominators.items() if above != probe)
    behind: dict[int, int] = {}
    for probe in networkx.dfs_postorder_nodes(tree, function.id):
        behind[probe] = sum(
            behind[below] + (below not in function.markers) for below in tree[probe]
        )
    return lambda edge_id: behind.get(edge_id, 0)
