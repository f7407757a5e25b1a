import pytest
from hypothesis import given
from hypothesis import strategies as st

from survey.errors import SurveyError
from survey.seeds import read_seeds
from survey.seeds.selection import seed_file, select


def chosen(content, *options):
    return seed_file(select(content.encode(), "list.csv", *options).seeds).splitlines()


@pytest.mark.parametrize(
    ("content", "lines"),
    [
        ("1,z.com\r\n2,z.gov\r\n3,nogov.org\r\n4,a.b.gov\r\n5,a.gov\r\n", ["z.gov", "a.b.gov"]),
        ("1.200;a.gov\n1,1E+03;b.gov\n20.0;c.gov\n", ["c.gov", "b.gov"]),
        (
            "origin,rank\nhttps://a.gov,5000\nhttps://c.gov,1000\nhttps://b.gov,1000\nhttp://c.gov,5000",
            ["https://c.gov/", "https://b.gov/", "http://c.gov/"],
        ),
        ("GlobalRank,TldRank,Domain,TLD\n1,1,a.com,com\n2,1,b.gov,gov\n3,2,a.gov,gov", ["b.gov", "a.gov"]),
        (
            "Domain name,Domain type,Agency\nB.GOV,Federal - Executive,B\na.gov,City,A\nc.gov,City,C",
            ["b.gov Federal - Executive", "a.gov City"],
        ),
    ],
    ids=["tranco", "out of order", "crux", "majestic", "gov"],
)
def test_the_best_ranked_sites_under_a_suffix_are_chosen(content, lines):
    assert chosen(content, 2, [".gov"]) == lines


def test_a_suffix_is_whole_labels_however_it_is_typed():
    content = "gov.uk\nnotgov.uk\nwww.gov.uk:8080/x\nпример.рф\na.org"
    assert chosen(content, None, ["*.GOV.uk", "рф"]) == [
        "gov.uk",
        "www.gov.uk:8080/x",
        "xn--e1afmkfd.xn--p1ai",
    ]
    with pytest.raises(SurveyError, match=r"no site under \.edu"):
        chosen(content, None, [".edu"])
    with pytest.raises(SurveyError, match="not the end of a host name"):
        chosen(content, None, [".gov,.edu"])


def test_a_few_lines_that_name_no_site_are_passed_over_and_many_refused():
    selection = select(b"1,a.org\n2,*.ph\n3,b.org", "list.csv")
    assert (list(selection.seeds), selection.faults[0][:16]) == (["a.org", "b.org"], "list.csv, line 2")
    with pytest.raises(SurveyError, match="not a list of sites"):
        select(b"<html>\n<p>Sorry\na.org", "list")
    with pytest.raises(SurveyError, match="over 12,000,000 lines"):
        select(b"a.org" + b"\n" * 12_000_001, "list")


HOSTS = ["a.org", "http://a.org", "b.org:80", "intranet:443", "[::1]", "bücher.example.", "localhost:81"]


@given(
    st.lists(st.tuples(st.sampled_from(HOSTS), st.text("ab,;/?=", max_size=4), st.text("ab,;. ")), min_size=1)
)
def test_the_printed_file_gives_the_sites_that_the_list_does(tmp_path_factory, rows):
    source, printed = (tmp_path_factory.getbasetemp() / name for name in ("source.tsv", "printed.txt"))
    source.write_text("url\tgroup\n" + "".join(f"{host}/{path}\t{group}\n" for host, path, group in rows))
    printed.write_text(seed_file(select(source.read_bytes(), source.name).seeds))
    assert read_seeds(printed) == read_seeds(source)
