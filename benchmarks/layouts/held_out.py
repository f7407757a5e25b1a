"""The layouts that `survey/crawl/variety.py` is never tuned on. Whoever does so must write new ones."""

from benchmarks.layouts.parts import ATOM, RDF, RSS, SEARCH, Layout


def newspaper(site: Layout) -> None:
    desks = ["/world", "/politics", "/business", "/sport", "/culture", "/opinion", "/science", "/travel"]
    stories = {desk: site.names(desk + "/{year}/{month}/{day}/{name}", 150, 6) for desk in desks}
    latest = [story for each in stories.values() for story in each[:8]]
    videos, writers = site.names("/video/{id}/{name}", 80, 4), site.names("/profile/{name}", 60, 2)
    footer = ["/help/terms", "/help/privacy", "/help/contact", "/help/feeds", "/subscribe", "/jobs"]
    site.theme, site.menu = "og fb schema", ["/", *desks, "/video", "/audio", *footer]
    site.page("/", latest, announces={site.feed("/rss", "dc media", latest): RSS})
    site.pages(footer)
    feeds = [site.feed(f"{desk}/rss", "dc media", stories[desk][:20]) for desk in desks]
    site.page("/help/feeds", [*feeds, site.xml("/help/feeds.opml", "")])
    for desk, each in stories.items():
        site.listing(desk, desk + "?page={}", each, 20)
        for story in each:
            charts = [site.xml(f"/graphics{story}.svg", "svg illustrator")] if site.chance(0.04) else []
            site.page(story, [*site.some(latest, 6), *site.some(writers, 1)], "article", images=charts)
    site.listing("/video", "/video?page={}", videos, 20)
    site.pages(videos, has="ogvideo")
    site.pages(writers, latest[:10], "profile")
    shows = site.names("/audio/series/{name}", 6, 2)
    site.page("/audio", shows)
    for show in shows:
        site.page(show, [site.feed(f"{show}/podcast.xml", "itunes dc media")])
    months = [
        site.sitemap(f"/sitemaps/{2015 + n}.xml", each, "image") for n, each in enumerate(stories.values())
    ]
    site.sitemaps = [site.sitemap("/sitemaps/news.xml", latest, "news image")]
    site.sitemaps.append(site.sitemap("/sitemaps/video.xml", videos, "video"))
    site.sitemap_index("/sitemaps/index.xml", months)


def radio_station(site: Layout) -> None:
    shows, days = site.names("/shows/{name}", 40, 2), site.names("/schedule/{year}-{month}-{day}", 300)
    news = site.names("/news/{id}", 200)
    site.theme, site.menu = "og", ["/", "/shows", "/schedule", "/news", "/listen", "/donate", "/about"]
    site.announced = {site.feed("/news.rss", "atom content", news[:10]): RSS}
    site.page(
        "/", [*shows[:8], *news[:6], *days[:7]], images=[site.xml("/static/logo.svg", "svg sketch xlink")]
    )
    site.pages(["/donate", "/about"])
    site.page("/listen", [site.xml("/streams/live.xspf", "xspf"), "/streams/live.m3u"])
    site.page("/shows", shows)
    site.page("/schedule", days[:14])
    for index, day in enumerate(days):
        site.page(day, [*site.some(shows, 10), *days[index + 1 :][:7]])
    site.listing("/news", "/news/page/{}", news, 10)
    site.pages(news, has="article")
    style = site.xml("/static/feed.xsl", "xslt itunes")
    for show in shows:
        episodes = site.names(show + "/episodes/{name}", 20, 4)
        has = "itunes atom content " + site.rarely(podcast=0.4, chapters=0.15, googleplay=0.3)
        site.page(show, episodes, announces={site.feed(f"{show}/feed.xml", has, episodes, style): RSS})
        site.pages(episodes, [show], "schema")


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


def forum(site: Layout) -> None:
    boards, topics = site.names("/viewforum.php?f={id}", 35), site.names("/viewtopic.php?t={id}", 1000)
    members = site.names("/memberlist.php?mode=viewprofile&u={id}", 200)
    plain = ["/app.php/help/faq", "/search.php", "/search.php?search_id=unanswered", "/ucp.php?mode=login"]
    site.theme, site.menu = "xhtml", ["/", *plain, "/portal/", "/gallery/"]
    site.announced = {
        site.feed(f"/app.php/feed{part}", "atom", topics[:15]): ATOM for part in ("", "/news", "/topics")
    }
    site.page("/", [*boards, *members[:30], *topics[:35]])
    site.pages([*plain, *members])
    site.page("/portal/", topics[:10], "fb og")
    albums = site.names("/gallery/album/{id}", 20)
    site.page("/gallery/", albums)
    for album in albums:
        site.page(album, announces={site.feed(f"{album}/rss", "media atom"): RSS})
    for index, board in enumerate(boards):
        site.listing(board, board + "&start={}5", topics[index :: len(boards)], 25)
    for topic in topics:
        links = [*site.some(members, 5), f"{topic}&view=print"]
        if site.chance(0.06):
            links.append(site.xml(site.names("/download/file.php?id={id}", 1)[0], "gpx"))
        site.page(topic, links, "schema")
        site.page(f"{topic}&view=print")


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


LAYOUTS = (newspaper, radio_station, journal, museum, geoportal, software_project, forum, digital_edition)
