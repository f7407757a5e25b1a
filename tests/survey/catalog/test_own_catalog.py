import pytest

from survey.catalog import Material, load_catalog
from survey.catalog.files import shipped_catalog
from survey.errors import SurveyError

DC, TERMS = "http://purl.org/dc/elements/1.1/", "http://purl.org/dc/terms/"
OURS = '[[vocabulary]]\nuri = "urn:ours"\nname = "Café menus"\n'


@pytest.fixture
def catalog_of(folder):
    def load(text, encoding="utf-8"):
        folder.root.mkdir(exist_ok=True)
        (folder.root / "catalog.toml").write_bytes(text.encode(encoding))
        return load_catalog(folder)

    return load


def test_an_entry_is_added_and_takes_a_prefix_from_a_shipped_one(catalog_of):
    catalog = catalog_of(OURS + 'prefix = "dc"')
    assert (catalog.named("dc").name, catalog.named("dc").topic) == ("Café menus", "Other")
    assert catalog.find(DC).name == "Dublin Core"


def test_values_replace_the_shipped_ones_and_lists_add_to_them(catalog_of):
    entry = catalog_of("""
        [[vocabulary]]
        uri = "https://purl.org/dc/terms"
        description = "Ours."
        comments = "Use this."
        resources = ["https://a.example/guide", { url = "https://a.example/s.xsd", kind = "xml-schema" }]
        news = "https://a.example/feed"
    """).find(TERMS)
    shipped = shipped_catalog().find(TERMS)
    assert (entry.uri, entry.name, entry.topic) == (TERMS, shipped.name, shipped.topic)
    assert (entry.description, entry.comments) == ("Ours.", ("Use this.",))
    assert entry.resources[0] == Material("https://a.example/guide")
    assert entry.news == (*shipped.news, "https://a.example/feed")


def test_a_topic_or_status_may_be_typed_in_any_case(catalog_of):
    entry = catalog_of(OURS + 'topic = "web  documents"\nstatus = "Draft"').find("urn:ours")
    assert (entry.topic, entry.status) == ("Web documents", "draft")


def test_two_shipped_vocabularies_can_be_counted_as_one(catalog_of):
    catalog = catalog_of(f'[[vocabulary]]\nuri = "{DC}"\nspellings = ["{TERMS}"]')
    assert catalog.find(TERMS).uri == DC
    assert TERMS not in [entry.uri for entry in catalog.vocabularies]


def test_a_shipped_spelling_can_be_counted_apart(catalog_of):
    old = "http://opengraphprotocol.org/schema/"
    catalog = catalog_of(f'[[vocabulary]]\nuri = "{old}"\nname = "Early Open Graph"')
    assert catalog.find(old).uri == old
    assert old not in catalog.named("og").spellings


def test_the_fingerprint_follows_the_content_and_not_how_it_was_saved(catalog_of):
    clean = catalog_of(OURS).fingerprint
    assert catalog_of(("# Ours\n" + OURS).replace("\n", "\r\n"), "utf-8-sig").fingerprint == clean
    assert clean != catalog_of(OURS + 'prefix = "menu"').fingerprint
    assert clean != catalog_of("").fingerprint == shipped_catalog().fingerprint


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[[vocabulary]]\nuri = urn:ours", r"not valid TOML.*line 2"),
        ('[vocabulary]\nuri = "urn:ours"', r"\[\[vocabulary\]\]"),
        ('[[vocabulary]]\nname = "Ours"', r"entry 1.*`uri`"),
        ('[[vocabulary]]\nuri = " "', r"entry 1.*some text.*`uri`"),
        (OURS + 'prefx = "a"', r"urn:ours.*`prefx`.*prefix"),
        (OURS + 'status = "alive"', r"'alive'.*current, draft"),
        (OURS + 'news = ["javascript:alert(1)"]', r"an http\(s\) URL.*news"),
        (OURS + '[[vocabulary]]\nuri = "urn:b"\nspellings = ["urn:ours"]', "urn:ours to two vocabularies"),
    ],
)
def test_a_mistake_is_named_with_its_file(catalog_of, text, cause):
    with pytest.raises(SurveyError, match=rf"catalog\.toml.*{cause}"):
        catalog_of(text)


def test_a_file_in_another_encoding_is_refused(catalog_of):
    with pytest.raises(SurveyError, match="save it again as UTF-8"):
        catalog_of(OURS, "cp1252")


def test_a_merged_vocabulary_brings_its_spellings_and_contexts(catalog_of):
    three, two, graph = map(shipped_catalog().named, ("iiif_prezi", "sc", "og"))
    catalog = catalog_of(f'[[vocabulary]]\nuri = "{three.uri}"\nspellings = ["{two.uri}", "{graph.uri}"]')
    assert two.contexts and graph.spellings
    assert {catalog.find(name).uri for name in (*two.namespaces, *graph.namespaces)} == {three.uri}


def test_an_entry_joins_a_family_in_any_case_or_founds_one(catalog_of):
    assert catalog_of(OURS + 'family = "dublin  core"').families["Dublin Core"][0].uri == "urn:ours"
    assert [entry.uri for entry in catalog_of(OURS + 'family = "Canteen"').families["Canteen"]] == [
        "urn:ours"
    ]
