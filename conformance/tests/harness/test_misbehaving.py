"""Nothing that a backend answers, and no fault in the diagnosis, costs the user the report."""

import pytest
from conformance.authoring.misbehaving import faults

SHIFTED = """
import meanshift_reference
class KernelMeanShift:
    def __init__(self, bandwidth): self.bandwidth = bandwidth
    def fit(self, X):
        model = meanshift_reference.KernelMeanShift(bandwidth=self.bandwidth).fit(X)
        self.cluster_centers_, self.labels_ = model.cluster_centers_ + 0.5, model.labels_
        return self
"""
CASES = "--no-cross-check", "--case=essentials/kernel/answer/zeros", "--case=kernel/fit/*column*"


@pytest.mark.parametrize("seed", range(3))
def test_a_backend_that_misbehaves_gets_a_whole_report(seed, no_suspects):
    assert faults(seed, every=30) == []


def test_a_broken_law_beside_a_bandwidth_for_each_column_is_a_bug(command, tmp_path, no_suspects):
    (tmp_path / "shifted.py").write_text(SHIFTED)
    run = command("check", "shifted.py", *CASES)
    assert (run.status, run.report["findings"][0]["kind"]) == (1, "bug")
    assert "fault in meanshift-spec" not in run.out


def test_a_fault_in_the_diagnosis_leaves_the_verdict_and_the_bugs(command, tmp_path, monkeypatch):
    monkeypatch.setattr("meanshift_conformance.diagnosis.choices.read", lambda *_: 1 / 0)
    (tmp_path / "shifted.py").write_text(SHIFTED)
    run = command("check", "shifted.py", *CASES)
    assert (run.status, run.report["findings"][0]["kind"]) == (1, "bug")
    assert "ZeroDivisionError" in run.out
