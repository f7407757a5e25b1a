"""Layouts of sites that publish records, data and specifications."""

from benchmarks.layouts.parts import ATOM, RDF, RSS, SEARCH, Layout


def repository(site: Layout) -> None:
    handles = site.names("/handle/1234/{id}", 1040)
    communities, collections, items = handles[:8], handles[8:40], handles[40:]
    browse = [f"/browse?type={by}" for by in ("author", "title", "subject", "dateissued")]
    site.menu = ["/", "/community-list", *browse, "/discover", "/login", "/page/about", "/page/policies"]
    site.announced = {
        site.feed("/feed/rss_1.0/site", "rdf rss1 dc", items[:4]): RSS,
        site.feed("/feed/rss_2.0/site", "dc", items[:4]): RSS,
        site.feed("/feed/atom_1.0/site", "atom dc", items[:4]): ATOM,
        site.xml("/open-search/description.xml", "opensearch"): SEARCH,
    }
    formats = {
        "oai_dc": "oai_dc dc",
        "qdc": "dc dcterms",
        "mods": "mods",
        "mets": "mets mods premis xlink",
        "marc": "marc",
        "ore": "atom ore",
        "didl": "didl dii dc",
        "etdms": "etdms",
        "rdf": "rdf ow dc",
        "dim": "dim",
    }
    site.page("/", [*communities, *items[:5]])
    site.page("/page/about", [site.oai("/oai/request", formats)])
    site.pages(["/login", "/page/policies"])
    site.page("/community-list", [*communities, *collections])
    for path in (*communities, *collections):
        feed = site.feed(path.replace("/handle", "/feed/rss_2.0"), "dc")
        site.page(path, [*site.some(collections, 4), *site.some(items, 20)], announces={feed: RSS})
    for path in (*browse, "/discover"):
        site.listing(path, path + ("&" if "?" in path else "?") + "offset={}0", site.some(items, 1000), 20)
    for item in items:
        links = [f"{item}?show=full", item.replace("/handle", "/bitstream") + "/thesis.pdf"]
        if site.chance(0.15):
            links.append("/mirador?manifest=" + site.manifest(f"/iiif/{item[13:]}/manifest", 2))
        site.page(item, links, "schema")
        site.page(links[0], [item])
    site.page("/mirador")
    site.sitemap_index("/sitemap", [site.sitemap("/sitemap?map=0", handles)])


def data_portal(site: Layout) -> None:
    datasets, owners = site.names("/dataset/{name}", 500, 4), site.names("/organization/{name}", 30, 2)
    facets = site.names("/dataset?tags={name}", 30, 1)
    facets += [f"/dataset?res_format={name}" for name in ("CSV", "XML", "WMS", "KML", "PDF")]
    site.theme, site.menu = "og", ["/", "/dataset", "/organization", "/group", "/about", "/user/login"]
    site.page(
        "/", [*datasets[:6], *facets[:3]], announces={site.xml("/catalog.rdf", "rdf dcat dct hydra"): RDF}
    )
    site.pages(["/group", "/about", "/user/login"])
    site.listing("/organization", "/organization?page={}", owners, 20)
    site.listing("/dataset", "/dataset?page={}", datasets, 20)
    feed = site.feed("/feeds/dataset.atom", "atom", datasets[:20])
    site.page("/dataset", [*facets, *datasets[:20], "/dataset?page=2"], announces={feed: ATOM})
    for path in (*owners, *facets):
        site.page(path, [*site.some(facets, 10), *site.some(datasets, 20)])
    for dataset in datasets:
        resources = site.names(dataset + "/resource/{id}-4c1e-9f0a-{id}", 2)
        files = [f"{resource}/download/data.csv" for resource in resources]
        if site.chance(0.12):
            files[0] = site.xml(f"{resources[0]}/download/areas.kml", "kml")
        if site.chance(0.2):
            files.append(site.xml(site.names("/harvest/object/{id}", 1)[0], "gmd gco gml xlink"))
        described = site.xml(f"{dataset}.rdf", "rdf dcat dct foaf vcard " + site.rarely(locn=0.3))
        site.page(dataset, [*resources, *files, *site.some(facets, 3)], "schema", {described: RDF})
        site.pages(resources, files[:2])


def standards_body(site: Layout) -> None:
    specs, groups = site.names("/TR/{name}/", 120, 2), site.names("/groups/{name}/", 25, 1)
    news, mails = (
        site.names("/news/{year}/{name}/", 300, 5),
        site.names("/lists/{year}{month}/{id}.html", 500),
    )
    site.menu = ["/", "/TR/", "/groups/", "/news/", "/lists/", "/about/", "/membership/", "/ns/"]
    site.announced = {site.feed("/news/feed/", "atom content dc", news[:10]): RSS}
    site.page("/", [*news[:5], *specs[:5]], "og", images=[site.xml("/assets/logo.svg", "svg")])
    site.pages(["/about/", "/membership/", *news], has="og")
    site.page("/TR/", [*specs, site.xml("/TR/tr.rdf", "rdf rec contact dc")])
    site.page("/groups/", groups)
    site.listing("/news/", "/news/page/{}/", news, 10)
    site.listing("/lists/", "/lists/index{}.html", mails, 100)
    site.pages(mails, has="xhtml")
    ontologies = [site.xml(path, "rdf rdfs owl") for path in site.names("/ns/{name}.rdf", 12, 1)]
    site.page("/ns/", ontologies, "xhtml")
    for group in groups:
        site.page(group, [*site.some(specs, 5), *site.some(mails, 3)])
    for spec in specs:
        versions = site.names("/TR/{year}/WD-" + spec[4:-1] + "-{year}{month}{day}/", 3)
        links = [*versions, *site.some(specs, 8)]
        if site.chance(0.3):
            links.append(site.xml(f"{spec}schema.xsd", "xsd"))
        if site.chance(0.1):
            links.append(site.xml(f"{spec}schema.rng", "relaxng annotations"))
        if site.chance(0.15):
            links.append(
                site.xml(f"{spec}source.xml", "xlink", style=site.xml("/tools/spec.xsl", "xslt exslt"))
            )
        figures = [site.xml(f"{spec}figure.svg", "svg xlink")] if site.chance(0.3) else []
        site.page(spec, links, site.rarely(xhtml=0.5, mathml=0.05), images=figures)
        site.pages(versions, [spec], "xhtml")


def journal(site: Layout) -> None:
    base = "/index.php/review"
    articles, issues = site.names(base + "/article/view/{id}", 700), site.names(base + "/issue/view/{id}", 50)
    about = [f"{base}/about{page}" for page in ("", "/submissions", "/editorialTeam", "/contact", "/privacy")]
    site.menu = ["/", f"{base}/issue/archive", *about, f"{base}/search", f"{base}/information/librarians"]
    gateway = f"{base}/gateway/plugin/WebFeedGatewayPlugin"
    site.announced = {
        site.feed(f"{gateway}/atom", "atom", articles[:14]): ATOM,
        site.feed(f"{gateway}/rss", "rdf rss1 dc prism cc", articles[:14]): RDF,
        site.feed(f"{gateway}/rss2", "dc cc", articles[:14]): RSS,
    }
    site.page("/", articles[:14])
    site.pages([*about, f"{base}/search"])
    formats = {"oai_dc": "oai_dc dc", "marcxml": "marc", "oai_marc": "oai_marc", "rfc1807": "rfc1807"}
    site.page(f"{base}/information/librarians", [site.oai(f"{base}/oai", formats)])
    site.listing(f"{base}/issue/archive", base + "/issue/archive/{}", issues, 25)
    for index, issue in enumerate(issues):
        site.page(issue, articles[index * 14 :][:14])
    for index, article in enumerate(articles):
        citations = [
            f"{base}/citationstylelanguage/get/{style}?submissionId={index}" for style in ("apa", "mla")
        ]
        site.pages([*citations, f"{article}/1"])
        links = [f"{article}/1", *citations, issues[index // 14]]
        if index < 200:  # the recent ones have their full text in JATS
            text = article.replace("/view/", "/download/") + "/2"
            links.append(site.xml(text, "xlink ali " + site.rarely(mathml=0.5)))
        site.page(article, links)


def museum(site: Layout) -> None:
    objects, makers = (
        site.names("/en/collection/object/{id}", 800),
        site.names("/en/collection/maker/{id}", 90),
    )
    shows, stories = site.names("/en/whats-on/{name}", 40), site.names("/en/stories/{name}", 90, 4)
    plain = [
        f"/en/{page}" for page in ("visit", "visit/access", "tickets", "learn", "support", "press", "shop")
    ]
    languages = ["/nl", "/de", "/fr"]
    site.theme = "og"
    site.menu = ["/", *plain, "/en/whats-on", "/en/collection", "/en/stories", "/en/research", *languages]
    icons = [site.xml(path, "svg") for path in site.names("/assets/icons/{name}.svg", 20, 1)]
    site.page("/", [*shows[:5], *stories[:3], *objects[:3]], "schema", images=icons)
    site.pages(plain)
    for language in languages:
        translated = site.names(language + "/{name}/{id}", 30, 1)
        site.pages([language, *translated], translated)
    site.page("/en/whats-on", shows)
    site.pages(shows, has="schema")
    site.listing("/en/stories", "/en/stories?page={}", stories, 12)
    site.pages(stories, objects[:2], "article")
    aids = [site.xml(path, "ead xlink") for path in site.names("/files/archives/{name}.xml", 15, 2)]
    site.page("/en/research", ["/en/research/library", "/en/research/archives", "/en/research/data"])
    site.page("/en/research/library")
    site.page("/en/research/archives", aids)
    site.page("/en/research/data", [site.oai("/api/oai", {"oai_dc": "oai_dc dc", "edm": "edm ore rdf skos"})])
    site.listing("/en/collection", "/en/collection?p={}", objects, 30)
    for maker in makers:
        site.page(maker, site.some(objects, 9))
    for path in objects:
        number = path.rpartition("/")[2]
        links = [*site.some(makers, 1), *site.some(objects, 4), site.xml(f"{path}/lido", "lido gml")]
        if site.chance(0.6):
            links.append(site.manifest(f"/iiif/{number}/manifest.json", 3))
        site.page(path, links, "schema")
    site.sitemaps = [site.sitemap("/sitemap.xml", [*plain, *shows, *stories, *objects], "xhtml")]


def geoportal(site: Layout) -> None:
    records, themes = (
        site.names("/catalogue/record.aspx?id={id}", 700),
        site.names("/themes/{name}.aspx", 14, 1),
    )
    news = site.names("/news/item.aspx?id={id}", 250)
    site.menu = ["/", "/catalogue/search.aspx", "/services.aspx", "/news/", "/help.aspx", "/map/", *themes]
    site.announced = {site.xml("/catalogue/opensearch.ashx", "opensearch geo"): SEARCH}
    site.page("/", [*records[:5], *news[:5], site.feed("/news/rss.aspx", "georss", news[:10])])
    site.pages(["/help.aspx", "/map/"])
    site.listing("/news/", "/news/default.aspx?page={}", news, 10)
    for item in news:
        site.page(item, has=site.rarely(office=0.25))
    kinds = {"WMS": "wms xlink sld inspire", "WFS": "wfs ows fes gml xlink", "WMTS": "wmts ows xlink"}
    services = [
        site.xml(f"{path}?service={kind}&request=GetCapabilities", has)
        for path in site.names("/geoserver/{name}/ows", 10, 1)
        for kind, has in kinds.items()
    ]
    catalogue = site.xml("/csw?service=CSW&request=GetCapabilities", "csw ows ogc")
    site.page(
        "/services.aspx", [*services, catalogue, site.feed("/download/atom.xml", "atom georss inspire_dls")]
    )
    site.listing("/catalogue/search.aspx", "/catalogue/search.aspx?start={}0", records, 10)
    for theme in themes:
        site.page(theme, site.some(records, 25))
    for record in records:
        links = [site.xml(record.replace("record.aspx", "export.ashx") + "&format=iso", "gmd gco gml xlink")]
        if site.chance(0.1):
            links.append(site.xml(site.names("/download/{name}.gml", 1)[0], "gml landuse"))
        site.page(record, [*links, *site.some(services, 1), *site.some(themes, 1)])


def software_project(site: Layout) -> None:
    posts, plugins = (
        site.names("/blog/{year}/{month}/{day}/{name}.html", 120),
        site.names("/plugins/{name}/", 30, 1),
    )
    manuals = [f"/docs/{version}/" for version in ("latest", "3.2", "3.1", "2.9")]
    site.menu = ["/", "/download.html", *manuals, "/apidocs/", "/plugins/", "/blog/", "/community.html"]
    logo = site.xml("/images/logo.svg", "svg inkscape sodipodi rdf cc dc")
    site.page("/", posts[:3], "og", images=[logo])
    site.page("/download.html", ["/dist/tool-3.2.tar.gz", site.feed("/updates/appcast.xml", "sparkle")])
    site.page("/community.html", [site.xml("/doap.rdf", "rdf doap foaf")])
    site.page("/blog/", posts, announces={site.feed("/blog/feed.xml", "atom media", posts[:10]): ATOM})
    site.pages(posts, has="og schema")
    chapters = site.names("{name}.html", 60, 2)
    for manual in manuals:
        paths = [manual + chapter for chapter in chapters]
        schema = site.xml(f"/xsd/config-{manual[6:-1]}.xsd", "xsd")
        site.page(manual, paths, "xhtml")
        for index, path in enumerate(paths):
            links = (
                [schema, site.xml(f"{manual}examples/{index}.xml", "config xsi")] if index % 8 == 3 else []
            )
            figures = [site.xml(f"{manual}_images/{index}.svg", "svg xlink")] if index % 6 == 1 else []
            site.page(path, [*paths, *links], "xhtml", images=figures)
    classes = site.names("/apidocs/org/example/{name}.html", 700, 3, "")
    site.page("/apidocs/", classes)
    site.pages(classes, classes[:10])
    site.page("/plugins/", plugins)
    for plugin in plugins:
        site.page(plugin, [f"{plugin}usage.html", site.xml(f"{plugin}pom.xml", "pom xsi")], "xhtml")
        site.page(f"{plugin}usage.html", has="xhtml")


def digital_edition(site: Layout) -> None:
    letters, people = site.names("/letters/L{id}.html", 700), site.names("/persons/P{id}.html", 250)
    places, works = site.names("/places/G{id}.html", 80), site.names("/works/W{id}.html", 40)
    indexes = {"letters": letters, "persons": people, "places": places, "works": works}
    project = [f"/project/{page}.html" for page in ("about", "team", "guidelines", "api", "imprint")]
    site.theme, site.menu = "xhtml", ["/", *(f"/{name}/" for name in indexes), *project]
    site.page("/", letters[:3])
    site.pages(project)
    rules = [
        site.xml("/schema/edition.rng", "relaxng schematron tei"),
        site.xml("/schema/edition.odd", "tei examples"),
    ]
    site.page(project[2], rules)
    site.page(project[3], [site.xml("/api/cmif", "tei"), site.xml("/api/void.rdf", "rdf void dct")])
    for name, paths in indexes.items():
        site.listing(f"/{name}/", f"/{name}/?page={{}}", paths, 50)
    for letter in letters:
        links = [
            *site.some(people, 4),
            *site.some(places, 1),
            site.xml(letter.replace(".html", ".xml"), "tei"),
        ]
        if site.chance(0.4):
            links.append(
                site.xml(letter.replace("/letters", "/mets").replace(".html", ".xml"), "mets mods xlink dv")
            )
        site.page(letter, links)
    for person in people:
        site.page(
            person, site.some(letters, 8), announces={site.xml(person[:-5] + ".rdf", "rdf foaf gnd"): RDF}
        )
    site.pages(places, [*letters[:5], site.xml("/places/all.kml", "kml")])
    for work in works:
        site.page(work, [site.xml(work.replace(".html", ".xml"), "mei xlink")])


LAYOUTS = (
    repository,
    data_portal,
    standards_body,
    journal,
    museum,
    geoportal,
    software_project,
    digital_edition,
)
