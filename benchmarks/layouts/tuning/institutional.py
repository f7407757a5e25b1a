"""Layouts of public bodies, companies and databases."""

from benchmarks.layouts.parts import ATOM, RDF, RSS, SEARCH, XML, Layout


def statute_book(site: Layout) -> None:
    series = {"/act": 90, "/si": 110, "/local": 30, "/draft": 20}
    laws = {kind: site.names(kind + "/{year}/{id}", count) for kind, count in series.items()}
    newest = [f"{law}/contents" for each in laws.values() for law in each[:4]]
    plain = ["/help", "/about-us", "/understanding-legislation", "/accessibility", "/privacy", "/search"]
    site.theme, site.menu = "xhtml", ["/", "/browse", "/new", "/changes", "/developer", *plain]
    site.page("/", newest)
    site.pages(plain)
    site.page("/browse", series)
    site.page("/new", newest, announces={site.feed("/new/data.feed", "atom leg opensearch", newest): ATOM})
    site.page("/changes", [site.feed("/changes/affected/data.feed", "atom leg ukm opensearch")])
    guides = ["/developer/uris", "/developer/searching", "/developer/formats", "/developer/limitations"]
    site.page("/developer", guides)
    site.pages(guides, guides)
    site.page("/developer/formats", [*guides, site.xml("/schema/legislation.xsd", "xsd clml")])
    for kind, each in laws.items():
        site.listing(kind, kind + "?page={}", [f"{law}/contents" for law in each], 20)
        for law in each:
            sections = [f"{law}/section/{number}" for number in range(1, site.random.randint(4, 9))]
            for path in (f"{law}/contents", *sections):
                formulae = site.rarely(mathml=0.04)
                versions = {
                    site.xml(f"{path}/data.xml", f"clml ukm dc atom {formulae}"): XML,
                    site.xml(f"{path}/data.akn", "akn"): "application/akn+xml",
                    site.xml(f"{path}/data.rdf", "rdf frbr metalex dct"): RDF,
                }
                site.page(path, [f"{law}/contents", *sections, f"{path}/data.pdf"], formulae, versions)
    maps = [
        site.sitemap(f"/sitemap-{kind[1:]}.xml", [f"{law}/contents" for law in laws[kind]]) for kind in laws
    ]
    site.sitemap_index("/sitemap.xml", maps)


def library_catalogue(site: Layout) -> None:
    scripts = "/cgi-bin/koha/opac-"
    books = site.names(scripts + "detail.pl?biblionumber={id}", 500)
    searches = site.names(scripts + "search.pl?q=su:{name}", 120, 2, "+")
    shelves = site.names(scripts + "shelves.pl?op=view&shelfnumber={id}", 12)
    plain = [
        f"{scripts}{name}.pl" for name in ("search", "user", "authorities-home", "library", "suggestions")
    ]
    site.menu = ["/", *plain, f"{scripts}tags.pl", f"{scripts}shelves.pl?op=list", f"{scripts}topissues.pl"]
    site.page("/", [*books[:12], site.feed(f"{scripts}news-rss.pl", "")])
    site.pages(plain)
    site.page(f"{scripts}tags.pl", searches[:60])
    site.page(f"{scripts}topissues.pl", site.some(books, 10))
    site.page(f"{scripts}shelves.pl?op=list", shelves)
    for shelf in shelves:
        site.page(shelf, [*site.some(books, 20), site.feed(f"{shelf}&rss=1", "")])
    for search in searches:
        hits = site.some(books, 20)
        orders = [f"{search}&sort_by={order}" for order in ("pubdate_dsc", "title_az")]
        announced = {
            site.feed(f"{search}&format=rss", "opensearch dc atom", hits): RSS,
            site.xml(f"{search}&format=opensearchdescription", "opensearch moz"): SEARCH,
        }
        site.page(search, [*orders, *hits], announces=announced)
        site.pages(orders, hits)
    exports = {"marcxml": "marc xsi", "mods": "mods xlink xsi", "rdfdc": "rdf dc"}
    for book in books:
        views = [book.replace("detail", view) for view in ("MARCdetail", "ISBDdetail", "reserve")]
        export = f"{scripts}export.pl?op=export&bib={book.rpartition('=')[2]}&format="
        saved = [site.xml(export + name, has) for name, has in exports.items()]
        site.pages([export + "bibtex", export + "ris", *views])
        links = [*views, *site.some(searches, 3), export + "bibtex", *saved, export + "ris"]
        site.page(book, links, "schema")


def weather_service(site: Layout) -> None:
    towns, stations = (
        site.names("/forecast/city.php?id={id}", 500),
        site.names("/obs/history/K{id}.html", 200),
    )
    regions, advice = site.names("/{name}/", 16, 1), site.names("/safety/{name}", 70, 2)
    news = site.names("/news/{year}{month}{day}-{name}", 150)
    topics = ["/forecast/", "/alerts/", "/obs/", "/storms/", "/climate/", "/safety/", "/news/", "/gis/"]
    site.theme, site.menu = "xhtml", ["/", *topics, "/about", "/contact", "/careers"]
    site.page("/", [*regions, *news[:4]], "og", images=[site.xml("/css/images/emblem.svg", "svg xlink")])
    site.pages(["/about", "/contact", "/careers", *advice])
    site.page("/forecast/", regions)
    site.page("/safety/", advice)
    site.listing("/news/", "/news/?page={}", news, 15)
    for item in news:
        site.page(item, has="og " + site.rarely(office=0.1))
    warnings = [site.xml(path, "cap") for path in site.names("/alerts/cap/get.php?x={id}", 40)]
    feeds = [site.feed(f"/alerts/cap/{region[1:-1]}.php?x=0", "atom cap", warnings[:5]) for region in regions]
    site.page("/alerts/", feeds)
    for index, region in enumerate(regions):
        site.page(region, [*towns[index :: len(regions)], *site.some(advice, 4)])
    for town in towns:
        site.page(f"{town}&view=text")
        site.page(
            town, [f"{town}&view=text", site.xml(f"{town}&view=dwml", "xsd xsi"), *site.some(stations, 1)]
        )
    style = site.xml("/obs/current/latest.xsl", "xslt")
    current = [site.xml(f"/obs/current/{station[13:-5]}.xml", "xsd xsi", style=style) for station in stations]
    site.page("/obs/", [*stations, *current])
    site.pages(stations)
    tracks = [site.xml(path, "kml gx") for path in site.names("/storms/archive/{year}/{name}.kml", 30, 1)]
    site.page("/storms/", ["/storms/archive/", site.feed("/storms/index-at.xml", "dc storm georss gml")])
    site.page("/storms/archive/", tracks)
    reports = site.names("/climate/monthly/{year}{month}", 100)
    site.page("/climate/", reports)
    site.pages(reports)
    site.page(
        "/gis/", [*tracks[:3], site.xml("/gis/radar/ows?service=wms&request=GetCapabilities", "wms xlink")]
    )


def listed_company(site: Layout) -> None:
    locales = ["/en-us", "/en-gb", "/de-de", "/fr-fr", "/ja-jp", "/pt-br"]
    ranges = site.names("/products/{name}", 8, 1)
    products = {each: site.names(each + "/{name}.html", 14, 2) for each in ranges}
    press = site.names("/newsroom/{year}/{name}.html", 60, 5)
    plain = [f"/{name}.html" for name in ("company", "sustainability", "contact", "legal", "privacy")]
    icons = [site.xml(path, "svg") for path in site.names("/content/dam/icons/{name}.svg", 30, 1)]
    logo = site.xml("/content/dam/brand/logo.svg", "svg xlink illustrator")
    site.theme = "og"
    for locale in locales:
        local = [locale + path for path in (*(f"{each}.html" for each in ranges), "/newsroom.html", *plain)]
        site.menu = [*local, "/investors/", "/careers/", *(f"{other}.html" for other in locales)]
        site.page(
            f"{locale}.html", [locale + path for path in press[:3]], "schema", images=[logo, *icons[:8]]
        )
        site.pages(locale + path for path in plain)
        releases = [locale + path for path in press]
        site.page(
            f"{locale}/newsroom.html", [*releases, site.feed(f"{locale}/newsroom.rss", "dc", releases[:9])]
        )
        site.pages(releases, has="article schema")
        for each, models in products.items():
            site.page(
                f"{locale}{each}.html", [locale + model for model in models], images=site.some(icons, 4)
            )
            for model in models:
                links = [f"/content/dam/datasheets{model[:-5]}.pdf"]
                if each in ranges[:2]:  # the sensors have a device description
                    links.append(site.xml(f"/content/dam/downloads{model[:-5]}-IODD1.1.xml", "iodd xsi"))
                site.page(locale + model, links, "schema", images=[logo])
    site.menu = [path.replace(f"{locales[-1]}/", f"{locales[0]}/") for path in site.menu]
    site.documents["/"] = site.documents["/en-us.html"]
    jobs = site.names("/careers/job/{name}/{id}/", 80)
    site.listing("/careers/", "/careers/?startrow={}0", jobs, 10)
    site.pages(jobs, has="schema")
    pages = [f"/investors/{name}/" for name in ("share", "calendar", "governance", "meeting", "reports")]
    site.page("/investors/", [*pages, site.feed("/investors/rss/adhoc", "")])
    site.pages(pages, pages)
    filings = []
    for year in range(2020, 2027):
        annual = site.xml(f"/investors/files/annual-{year}.xhtml", "xhtml ix xbrli link xlink ifrs iso4217")
        filings += [f"/investors/files/annual-{year}.pdf", annual]
    site.page("/investors/reports/", [*pages, *filings])
    maps = [
        site.sitemap(
            f"{locale}.sitemap.xml", [path for path in site.documents if path.startswith(locale)], "xhtml"
        )
        for locale in locales
    ]
    site.sitemap_index("/sitemap.xml", maps)


def pathway_database(site: Layout) -> None:
    pathways, proteins = site.names("/content/detail/PW-{id}", 250), site.names("/entry/Q{id}", 600)
    compounds, news = site.names("/compound/C{id}", 200), site.names("/about/news/{id}-{name}", 50)
    manual = [f"/documentation/{name}" for name in ("userguide", "data-model", "api", "citing", "faq")]
    tools = ["/tools/analyse", "/tools/blast", "/about/team", "/about/licence"]
    site.menu = ["/", "/browse", "/download", "/about/news", *manual, *tools]
    site.announced = {site.xml("/opensearch.xml", "opensearch"): SEARCH}
    site.page(
        "/", [*pathways[:3], proteins[0], *news[:3]], "schema", images=[site.xml("/img/logo.svg", "svg")]
    )
    site.pages([*manual, *tools, *news])
    model = [site.xml("/docs/entry.xsd", "xsd entry"), site.xml("/ontology/core.owl", "rdf rdfs owl skos")]
    site.page("/documentation/data-model", model)
    site.page(
        "/download", [f"/download/current/{name}" for name in ("all.sbml.tgz", "biopax.zip", "ids.txt")]
    )
    site.page("/about/news", news, announces={site.feed("/about/news?format=feed&type=rss", "atom"): RSS})
    site.listing("/browse", "/browse?page={}", pathways, 25)
    for pathway in pathways:
        name = pathway.rpartition("/")[2]
        exports = [
            site.xml(f"/exporter/event/{name}.sbml", "sbml rdf bqbiol vcard " + site.rarely(mathml=0.3)),
            site.xml(f"/exporter/event/{name}.sbgn", "sbgn"),
            site.xml(f"/rest/biopaxExporter/Level3/{name}", "rdf owl biopax"),
            f"/exporter/document/{name}.pdf",
        ]
        links = [*site.some(pathways, 4), *site.some(proteins, 10), *site.some(compounds, 4), *exports]
        site.page(pathway, links, "schema", images=[site.xml(f"/exporter/diagram/{name}.svg", "svg xlink")])
    for protein in proteins:
        formats = [site.xml(f"{protein}.xml", "entry xsi"), site.xml(f"{protein}.rdf", "rdf owl core faldo")]
        site.page(
            protein, [*site.some(pathways, 2), f"{protein}.fasta", *formats, f"{protein}/history"], "schema"
        )
        site.page(f"{protein}/history", [protein])
    for compound in compounds:
        site.page(compound, [*site.some(pathways, 3), f"{compound}.mol", site.xml(f"{compound}.cml", "cml")])


def town_council(site: Layout) -> None:
    """SharePoint for the services, and a committee system beside it."""
    services = site.names("/{name}/Pages/default.aspx", 18, 1)
    news, meetings = (
        site.names("/News/Pages/{name}.aspx", 250, 4),
        site.names("/mg/ieListDocuments.aspx?MId={id}", 300),
    )
    members = site.names("/mg/mgUserInfo.aspx?UID={id}", 50)
    committees = site.names("/mg/ieListMeetings.aspx?CommitteeId={id}", 12)
    plain = [f"/Pages/{name}.aspx" for name in ("Contact", "Accessibility", "Cookies", "AtoZ")]
    site.theme = "xhtml office"
    site.menu = ["/", *services, "/News/Pages/default.aspx", "/Council/Pages/default.aspx", *plain]
    site.announced = {site.xml("/_vti_bin/spsdisco.aspx", "disco scl soap"): XML}
    site.page("/", news[:5])
    site.pages(plain)
    for service in services:
        pages = site.names(service.replace("default", "{name}"), 25)
        site.page(service, pages)
        for page in pages:
            links = [*site.some(pages, 5), page.replace("/Pages/", "/Documents/").replace(".aspx", ".pdf")]
            if service == services[0] and site.chance(0.3):  # footpaths
                links.append(
                    site.xml(page.replace("/Pages/", "/Documents/").replace(".aspx", ".gpx"), "gpx xsi")
                )
            site.page(page, links, site.rarely(word=0.05))
    style = site.xml("/_layouts/15/RssXslt.aspx?List=7c1e", "xslt msxsl ddwrt")
    feed = site.feed("/_layouts/15/listfeed.aspx?List=7c1e", "", news[:20], style)
    site.listing("/News/Pages/default.aspx", "/News/Pages/default.aspx?PageFirstRow={}1", news, 10)
    site.page("/News/Pages/default.aspx", [*news[:10], "/News/Pages/default.aspx?PageFirstRow=21", feed])
    site.pages(news, has="og")
    council = [f"/Council/Pages/{name}.aspx" for name in ("Budget", "Elections", "Strategies", "Open-data")]
    site.page(
        "/Council/Pages/default.aspx", [*council, "/mg/mgListCommittees.aspx", "/mg/mgMemberIndex.aspx"]
    )
    site.pages(council, council)
    spending = site.names("/Council/Documents/spend-{year}-{month}.csv", 30)
    site.page(council[3], [*spending, site.xml("/Council/Documents/inventory.xml", "inventory dct")])
    site.theme, site.announced, site.menu = (
        "xhtml",
        {},
        ["/", "/mg/mgListCommittees.aspx", "/mg/mgWhatsNew.aspx"],
    )
    site.page("/mg/mgListCommittees.aspx", committees)
    site.page("/mg/mgMemberIndex.aspx", members)
    site.page("/mg/mgWhatsNew.aspx", [*meetings[:10], site.feed("/mg/mgRss.aspx", "dc", meetings[:10])])
    site.pages(members, committees[:3])
    for index, committee in enumerate(committees):
        site.page(committee, meetings[index :: len(committees)])
    for meeting in meetings:
        site.page(meeting, site.some(members, 6))


LAYOUTS = (statute_book, library_catalogue, weather_service, listed_company, pathway_database, town_council)
