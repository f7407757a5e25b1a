"""The layouts that the frontier is never tuned on. Whoever does so must first write new ones."""

from benchmarks.layouts.parts import ATOM, RDF, RSS, SEARCH, Layout


def broadcaster(site: Layout) -> None:
    shows = site.names("/programmes/{name}", 24, 2)
    stories, people = (
        site.names("/stories/{year}-{month}-{day}/{name}", 600),
        site.names("/people/{name}", 60, 2),
    )
    topics = site.names("/topic/{name}", 14, 1)
    plain = ["/about", "/donate", "/contact", "/schedule", "/ways-to-listen", "/jobs", "/privacy-policy"]
    site.theme, site.menu = "og fb", ["/", "/programmes", "/podcasts", "/events", *topics[:6], *plain]
    site.page(
        "/", [*stories[:25], *shows[:4]], "schema", {site.feed("/index.rss", "content dc", stories[:20]): RSS}
    )
    site.pages([*plain, *people], stories[:3])
    site.page("/programmes", shows)
    site.page("/podcasts", shows[:10])
    for index, show in enumerate(shows):
        episodes = site.names(show + "/{year}-{month}-{day}/{name}", 15)
        feeds = [
            site.feed(f"{show}/podcast.xml", "itunes atom " + site.rarely(podcast=0.5, media=0.5), episodes)
        ]
        site.page(show, [*episodes, *site.some(people, 2), *(feeds if index < 10 else ())])
        site.pages(episodes, [show], "schema")
    for index, topic in enumerate(topics):
        site.listing(topic, topic + "?page={}", stories[index :: len(topics)], 12)
    for story in stories:
        site.page(
            story, [*site.some(stories, 4), *site.some(people, 1), *site.some(topics, 2)], "article schema"
        )
    events = site.names("/events/{id}/{name}", 40)
    site.page("/events", events)
    site.pages(events, has="schema hcalendar")
    maps = [
        site.sitemap(f"/sitemap-{year}.xml", stories[year % 6 :: 6], "image") for year in range(2021, 2027)
    ]
    site.sitemap_index("/sitemap.xml", [*maps, site.sitemap("/news-sitemap.xml", stories[:30], "news")])


def statistics_office(site: Layout) -> None:
    themes = site.names("/themes/{name}", 12, 1)
    tables, releases = site.names("/table/T{id}", 300), site.names("/releases/{year}/{name}", 250)
    plain = ["/about-us", "/calendar", "/methods", "/surveys", "/contact-us", "/terms"]
    site.theme, site.menu = "og", ["/", *themes, "/releases", "/services", "/classifications", *plain]
    site.page("/", releases[:8], images=[site.xml("/static/logo.svg", "svg")])
    site.pages(plain)
    site.listing("/releases", "/releases?p={}", releases, 20)
    site.page("/releases", [*releases[:20], "/releases?p=2", site.feed("/releases/rss", "dc", releases[:10])])
    for release in releases:
        chart = site.xml(f"{release}/figure-1.svg", "svg " + site.rarely(xlink=0.4))
        site.page(release, [*site.some(tables, 3), f"{release}/data.xlsx"], "dc", images=[chart])
    for index, theme in enumerate(themes):
        site.page(theme, [*tables[index :: len(themes)], *site.some(releases, 4)])
    for table in tables:
        code = table.rpartition("/")[2]
        data = site.xml(f"/sdmx/data/{code}/all", "message generic common xsi")
        structure = site.xml(f"/sdmx/datastructure/{code}/latest", "message structure common")
        site.page(table, [f"{table}.csv", data, structure, f"{table}/notes"], "schema")
        site.page(f"{table}/notes", [table])
    site.page(
        "/services", ["/services/api", "/services/open-data", "/services/microdata", "/services/library"]
    )
    site.page("/services/api", [site.xml("/sdmx/application.wadl", "wadl")])
    site.page("/services/open-data", [site.xml("/catalog.rdf", "rdf dcat dct foaf")])
    site.page("/services/library")
    studies = site.names("/microdata/catalog/{id}", 30)
    site.page("/services/microdata", studies)
    for study in studies:
        site.page(study, [site.xml(study.replace("catalog", "metadata/export") + "/ddi", "ddi xsi")])
    schemes = site.names("/classifications/{name}", 10, 1)
    site.page("/classifications", schemes)
    for scheme in schemes:
        site.page(scheme, [f"{scheme}.csv"], announces={site.xml(f"{scheme}.rdf", "rdf skos xkos"): RDF})


def code_forge(site: Layout) -> None:
    owners = site.names("/{name}", 25, 1)
    projects = [path for owner in owners for path in site.names(owner + "/{name}", 2, 2)]
    plain = ["/user/login", "/user/sign_up", "/api/swagger", "/explore/users"]
    site.theme, site.menu = "og svg", ["/", "/explore/repos", *plain]
    site.page("/")
    site.pages(plain, owners)
    site.listing("/explore/repos", "/explore/repos?page={}", projects, 20)
    for owner in owners:
        feeds = {site.feed(f"{owner}.atom", "atom"): ATOM, site.feed(f"{owner}.rss", "content"): RSS}
        site.page(owner, [path for path in projects if path.startswith(f"{owner}/")], announces=feeds)
    for project in projects:
        tabs = [
            f"{project}/{tab}" for tab in ("issues", "pulls", "releases", "activity", "commits/branch/main")
        ]
        names = ["README.md", "LICENSE", "src", *(["pom.xml"] if site.chance(0.3) else [])]
        files = [f"{project}/src/branch/main/{name}" for name in names]
        site.page(project, [*tabs, *files], announces={site.feed(f"{project}.rss", "content"): RSS})
        details = [*site.names(project + "/commit/{id}", 8), *site.names(project + "/issues/{id}", 6)]
        site.pages(tabs, [*tabs, *details])
        site.pages(details, tabs)
        for file in files:
            raw = file.replace("/src/", "/raw/", 1)
            site.page(file, [*tabs, site.xml(raw, "maven xsi")] if file.endswith(".xml") else tabs)


def hiking_club(site: Layout) -> None:
    """Joomla, with a gallery and a forum beside it."""
    areas = site.names("/index.php/walks/{name}", 10, 1)
    plain = [f"/index.php/{name}" for name in ("about", "join", "committee", "links", "safety")]
    site.theme = "xhtml"
    site.menu = ["/", "/index.php/walks", "/index.php/news", "/gallery/", "/forum/", *plain]
    news = site.names("/index.php/news/{id}-{name}", 200)
    announced = {
        site.feed("/index.php?format=feed&type=rss", "atom", news[:10]): RSS,
        site.feed("/index.php?format=feed&type=atom", "atom", news[:10]): ATOM,
        site.xml("/index.php/component/search/?format=opensearch", "opensearch"): SEARCH,
    }
    site.page("/", news[:6], announces=announced)
    site.pages(plain)
    site.listing("/index.php/news", "/index.php/news?start={}0", news, 10)
    for item in news:
        site.page(item, has="schema " + site.rarely(office=0.15))
    site.page("/index.php/walks", areas)
    for area in areas:
        walks = site.names(area + "/{id}-{name}", 25)
        site.page(area, walks)
        for walk in walks:
            name = walk.rpartition("/")[2]
            tracks = [site.xml(f"/images/tracks/{name}.gpx", "gpx xsi " + site.rarely(garmin=0.5))]
            tracks += [site.xml(f"/images/tracks/{name}.kml", "kml")] if site.chance(0.4) else []
            site.page(walk, [area, *tracks], "schema")
    site.menu = ["/", "/gallery/"]
    albums = site.names("/gallery/index.php?/category/{id}", 20)
    site.page("/gallery/", albums, announces={site.feed("/gallery/feed.php", "dc media"): RSS})
    for album in albums:
        site.page(album, photos := site.names("/gallery/picture.php?/{id}", 12))
        site.pages(photos, [album])
    site.menu = ["/", "/forum/", "/forum/ucp.php?mode=login"]
    boards = site.names("/forum/viewforum.php?f={id}", 6)
    site.pages(site.menu[2:])
    site.page("/forum/", boards, announces={site.feed("/forum/app.php/feed", "atom"): ATOM})
    for board in boards:
        site.page(board, threads := site.names("/forum/viewtopic.php?t={id}", 30))
        site.pages(threads, [board])


def letters_edition(site: Layout) -> None:
    letters, people = site.names("/letters/L{id}.html", 350), site.names("/register/person/P{id}.html", 250)
    places = site.names("/register/place/G{id}.html", 80)
    about = [f"/project/{name}.html" for name in ("team", "guidelines", "publications", "data", "imprint")]
    indexes = {
        "/letters/index.html": letters,
        "/register/persons.html": people,
        "/register/places.html": places,
    }
    site.theme, site.menu = "xhtml", ["/", *indexes, "/timeline.html", *about]
    site.page(
        "/", letters[:2], "dc", images=[site.xml("/resources/img/funder.svg", "svg inkscape sodipodi rdf cc")]
    )
    site.pages([*about, "/timeline.html"])
    site.page(
        about[1], [site.xml("/schema/letters.odd", "tei sch"), site.xml("/schema/letters.rng", "rng sch")]
    )
    site.page(
        about[3], [site.xml("/api/cmif", "tei"), site.oai("/oai", {"oai_dc": "oai_dc dc", "cmdi": "cmd"})]
    )
    for index, entries in indexes.items():
        site.listing(index, index + "?page={}", entries, 50)
    for letter in letters:
        name = letter[9:-5]
        links = [site.xml(f"/letters/{name}.xml", "tei " + site.rarely(xinclude=0.3)), f"/letters/{name}.pdf"]
        links += [site.manifest(f"/iiif/{name}/manifest.json", 2)] if site.chance(0.6) else []
        site.page(
            letter, [*site.some(people, 5), *site.some(places, 2), *site.some(letters, 2), *links], "dc"
        )
    for entry in (*people, *places):
        site.page(entry, site.some(letters, 6), announces={site.xml(f"{entry[:-5]}.rdf", "rdf gnd owl"): RDF})


def transit_agency(site: Layout) -> None:
    lines, stops = site.names("/routes/{id}", 120), site.names("/stops/{id}-{name}", 700, 2)
    notices = site.names("/service-updates/{name}", 60, 4)
    sections = {
        "/fares": ["passes", "concessions", "refunds", "zones"],
        "/travelling": ["accessibility", "bikes", "lost-property", "parking", "apps"],
        "/about": ["board", "careers", "procurement", "developers", "reports", "newsroom"],
    }
    site.theme, site.menu = "og", ["/", "/routes", "/service-updates", "/maps", "/plan-a-trip", *sections]
    icons = [
        site.xml(f"/themes/transit/icons/{name}.svg", "svg") for name in ("bus", "tram", "ferry", "alert")
    ]
    site.page("/", notices[:4], "schema", images=icons)
    site.page("/plan-a-trip")
    for section, names in sections.items():
        site.page(section, pages := [f"{section}/{name}" for name in names])
        site.pages(pages, pages)
    site.page(
        "/about/developers",
        ["/data/gtfs.zip", site.xml("/data/siri/sx", "siri"), site.xml("/data/stops.xml", "netex gml")],
    )
    news = site.names("/about/newsroom/{name}", 90, 5)
    site.page(
        "/about/newsroom", news[:30], announces={site.feed("/about/newsroom/feed", "dc", news[:10]): RSS}
    )
    site.pages(news, site.some(news, 3), "article")
    site.page("/service-updates", [*notices, site.feed("/alerts.rss", "georss", notices[:10])])
    site.pages(notices, lines[:2])
    site.page("/maps", ["/files/network.pdf", site.xml("/files/network.svg", "svg xlink illustrator")])
    site.page("/routes", lines)
    for index, line in enumerate(lines):
        views = [f"{line}/timetable?day={day}" for day in ("weekday", "saturday", "sunday")]
        site.page(line, [*views, *stops[index :: len(lines)], site.xml(f"{line}/shape.kml", "kml")])
        site.pages(views, views)
    site.pages(stops, lines[:3], "schema")
    site.sitemap("/sitemap.xml", [*lines, *stops, *news], "xhtml")  # which nothing announces


LAYOUTS = (broadcaster, statistics_office, code_forge, hiking_club, letters_edition, transit_agency)
