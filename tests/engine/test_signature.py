"""The bench signature. A change that is not meant to alter play must leave it as it is."""

from engine.bench import bench

BENCH_SIGNATURE = 1039308  # the nodes of `taipan bench`; a commit that changes play sets it


def test_the_bench_counts_the_nodes_of_its_signature(kernel):
    *_, total = bench()
    assert int(total.split()[0]) == BENCH_SIGNATURE
