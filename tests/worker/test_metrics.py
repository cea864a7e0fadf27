from stream_app.worker.telemetry.metrics import MAX_MODEL_LABELS, Metrics, merge, totals


def values(families, name):
    return {
        tuple(s.labels.values()): s.value for family in families for s in family.samples if s.name == name
    }


def test_only_the_models_used_last_keep_their_series():
    metrics = Metrics()
    for number in range(100):
        metrics.count_documents("Latn", "steady", "summarized", 1)
        metrics.count_documents("Hebr", f"passing-{number}", "summarized", 1)
    series = values(metrics.registry.collect(), "muse_stream_documents_total")
    assert len(series) == MAX_MODEL_LABELS
    assert series["Latn", "steady", "summarized"] == 100


def test_processes_add_up_their_work_but_not_what_they_all_see():
    living, dead = Metrics(), Metrics()
    for metrics in (living, dead):
        metrics.count_documents("Latn", "m", "summarized", 2)
        metrics.swaps.inc()
        metrics.lag.labels("in", 0).set(7)
    merged = merge([living.registry.collect(), totals(dead.registry.collect())])
    assert values(merged, "muse_stream_documents_total") == {("Latn", "m", "summarized"): 4}
    assert values(merged, "muse_stream_model_swaps_total") == {(): 1}
    assert values(merged, "muse_stream_lag") == {("in", "0"): 7}
