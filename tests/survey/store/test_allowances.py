from hypothesis import given
from hypothesis import strategies as st

from survey.records import Analysis, Observation, Term
from survey.store.allowances import LIMITS, Allowance
from tests.support.crawling import Snapshot
from tests.support.runs import having, seal_analyses


def test_a_site_past_its_allowance_keeps_its_ordinary_documents_and_other_sites_keep_theirs(folder):
    many = [f"urn:{n}" for n in range(9000)]
    observations = [Observation(name, "xml", "declares") for name in many[:-1]]
    costly = Analysis(
        "analysed",
        "a note",
        observations=(*observations, Observation(many[-1], "xml", "usesAsRoot")),
        terms=tuple(Term(name, "xml", "e", "element", 1) for name in many),
    )
    analyses = {"http://a/1": costly, "http://a/2": having("urn:feed"), "http://b/": having(*many[:5000])}
    snapshot = Snapshot(seal_analyses(folder, "2027-01", analyses))
    reason = "they are more than a run keeps of one site"
    assert snapshot.column("detail") == {
        "http://a/1": f"a note; some of its namespaces are left out: {reason}",
        "http://a/2": None,
        "http://b/": None,
    }
    assert snapshot.rows("SELECT count(*) FROM observations GROUP BY url ORDER BY url") == [
        (5100,),
        (1,),
        (5000,),
    ]
    assert snapshot.rows("SELECT namespace FROM observations WHERE relation = 'usesAsRoot'") == [(many[-1],)]
    assert snapshot.rows("FROM terms ANTI JOIN observations USING (url, namespace)") == []


@given(st.lists(st.tuples(st.integers(0, 3000), st.sampled_from([5, 2000])), max_size=6))
def test_what_is_admitted_is_within_the_limits_and_any_loss_is_noted(documents):
    allowance, limit, admitted = Allowance(), LIMITS["observations"], []
    for count, length in documents:
        rows, note = allowance.admit("http://a/", having(*["n" * length] * count))
        admitted += (kept := rows.get("observations", []))
        assert (note is None) == (len(kept) == count)
    assert len(admitted) <= limit.rows[0] * len(documents) + limit.rows[1]
    assert sum(map(len, admitted)) <= limit.bytes[0] * len(documents) + limit.bytes[1]
