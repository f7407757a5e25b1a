"""Layouts of sites that publish news, goods and talk, where XML is mostly a by-product."""

from benchmarks.layouts.parts import ATOM, RDF, RSS, SEARCH, XML, Layout


def blog(site: Layout) -> None:
    posts = site.names("/{year}/{month}/{name}/", 900)
    categories, tags = site.names("/category/{name}/", 12, 1), site.names("/tag/{name}/", 150, 2)
    months = sorted({post[:9] for post in posts}, reverse=True)
    site.theme, site.menu = "og schema", ["/", "/about/", "/contact/", "/podcast/", *categories, *months[:36]]
    modules = "atom content dc sy slash wfw"
    site.announced = {
        site.feed("/feed/", f"{modules} georss", posts[:10]): RSS,
        site.feed("/comments/feed/", "atom content dc sy"): RSS,
        site.xml("/xmlrpc.php?rsd", "rsd"): XML,
    }
    for post in posts:
        has = "article " + site.rarely(office=0.02, svg=0.1)
        comments = site.feed(f"{post}feed/", "atom content dc sy")
        site.page(post, [*site.some(tags, 3), *site.some(posts, 2)], has, {comments: RSS})
    for path in (*categories, *tags):
        site.page(path, site.some(posts, 10), announces={site.feed(f"{path}feed/", modules): RSS})
    for month in months:
        site.page(month, [post for post in posts if post.startswith(month)])
    site.pages(["/about/", "/contact/"])
    site.page("/podcast/", [site.feed("/feed/podcast/", f"{modules} itunes podcast rawvoice"), *posts[:5]])
    site.listing("/", "/page/{}/", posts, 10)
    style = site.xml("/main-sitemap.xsl", "xslt sitemap image")
    parts = {"post": posts, "page": ["/about/", "/contact/"], "category": categories, "post_tag": tags}
    maps = [site.sitemap(f"/{name}-sitemap.xml", paths, "xsi image", style) for name, paths in parts.items()]
    site.sitemap_index("/sitemap_index.xml", maps, style)


def university_cms(site: Layout) -> None:
    sections = ["/study", "/research", "/about", "/alumni", "/business", "/international", "/library"]
    below = {section: site.names(section + "/{name}", 9, 2) for section in sections}
    news, events = site.names("/news/{year}/{name}", 400, 5), site.names("/events/{name}", 200, 4)
    people = site.names("/people/{name}", 300, 2)
    site.theme = "content dc foaf og rdfs sioc skos xsd"
    site.menu = ["/", "/news", "/events", "/people", *sections, *(p for ps in below.values() for p in ps[:6])]
    icons = [site.xml(path, "svg xlink") for path in site.names("/themes/uni/icons/{name}.svg", 25, 1)]
    logo = site.xml("/themes/uni/logo.svg", "svg inkscape sodipodi rdf cc")
    site.page("/", [*news[:4], *events[:4]], images=[logo, *icons[:12]])
    for section, paths in below.items():
        site.page(section, paths, images=[logo, *site.some(icons, 4)])
        for path in paths:
            leaves = site.names(path + "/{name}", 5)
            site.page(path, leaves, images=[logo])
            for leaf in leaves:
                site.page(leaf, leaves, site.rarely(office=0.03), images=[logo])
    site.page("/about/campus-map", [site.xml("/sites/default/files/campus.kml", "kml gx")])
    site.page("/about", [*below["/about"], "/about/campus-map"], images=[logo])
    site.pages(news, has="article schema")
    site.pages(events, has="schema")
    site.pages(people, has="profile")
    site.listing("/news", "/news?page={}", news, 20)
    site.page("/news", [*news[:20], "/news?page=2"], announces={site.feed("/news/rss.xml", "dc atom"): RSS})
    site.listing("/events", "/events?page={}", events, 20)
    site.listing("/people", "/people?page={}", people, 50)
    site.sitemaps = [site.sitemap("/sitemap.xml", [*news, *events, *people], "xhtml")]


def shop(site: Layout) -> None:
    products, shelves = site.names("/products/{name}", 900, 4), site.names("/collections/{name}", 45, 2)
    information = site.names("/pages/{name}", 8, 1) + site.names("/policies/{name}", 4, 1)
    stories = site.names("/blogs/news/{name}", 60, 5)
    site.theme, site.menu = "og svg", ["/", *shelves, "/cart", "/search", "/blogs/news", *information]
    badges = [site.xml(path, "svg xlink") for path in site.names("/cdn/shop/files/{name}.svg", 14, 1)]
    site.page("/", products[:16], "schema", images=badges)
    site.pages(["/cart", "/search", *information])
    for shelf in shelves:
        stock = site.some(products, 24)
        orders = [f"{shelf}?sort_by={order}" for order in ("price", "title", "created")]
        feed = site.feed(f"{shelf}.atom", "atom opensearch shop", stock)
        site.page(shelf, [*orders, *stock], announces={feed: ATOM})
        site.pages(orders, stock)
    for product in products:
        site.page(product, site.some(products, 4), "schema product " + site.rarely(office=0.04))
    site.page("/blogs/news", stories[:12], announces={site.feed("/blogs/news.atom", "atom", stories): ATOM})
    site.pages(stories, has="article")
    maps = [
        site.sitemap("/sitemap_products_1.xml?from=1&to=900", products, "image"),
        site.sitemap("/sitemap_pages_1.xml", information),
        site.sitemap("/sitemap_collections_1.xml", shelves, "image"),
        site.sitemap("/sitemap_blogs_1.xml", stories, "image"),
    ]
    site.sitemap_index("/sitemap.xml", maps)


def wiki(site: Layout) -> None:
    articles = [*site.names("/wiki/{name}", 300, 2, "_"), *site.names("/wiki/{name}", 400, 3, "_")]
    categories = site.names("/wiki/Category:{name}", 30, 1)
    special = [f"/wiki/Special:{name}" for name in ("RecentChanges", "SpecialPages", "AllPages", "Version")]
    site.menu = ["/", *special[:2], "/wiki/Help:Contents", *categories[:5]]
    site.announced = {
        site.xml("/w/opensearch_desc.php", "opensearch moz"): SEARCH,
        site.xml("/w/api.php?action=rsd", "rsd"): XML,
        site.feed("/w/index.php?title=Special:RecentChanges&feed=atom", "atom", articles[:30]): ATOM,
    }
    site.page("/", [*site.some(articles, 40), *categories])
    site.pages([*special, "/wiki/Help:Contents"], [*special, *articles[:50]])
    for category in categories:
        site.page(category, site.some(articles, 40))
    for article in articles:
        title = article.removeprefix("/wiki/")
        tools = [f"/w/index.php?title={title}&action={action}" for action in ("edit", "history", "info")]
        tools += [f"/wiki/Talk:{title}", f"/wiki/Special:WhatLinksHere/{title}"]
        links = [*site.some(articles, 15), *site.some(categories, 2), *tools]
        if site.chance(0.08):
            drawing = site.xml(f"/w/images/a/a4/{title}.svg", "svg inkscape sodipodi")
            site.page(f"/wiki/File:{title}.svg", [drawing, article])
            links.insert(0, f"/wiki/File:{title}.svg")
        facts = site.xml(f"/w/index.php?title=Special:ExportRDF/{title}", "rdf rdfs owl swivt")
        site.page(article, links, site.rarely(mathml=0.1), {facts: RDF})
        site.pages(tools, [article])


def hand_made(site: Layout) -> None:
    folders = ["genealogy", "trains", "photos", "recipes", "walks", "church", "software", "misc", "links"]
    site.page("/", [*(f"/{folder}/index.html" for folder in folders), "/whatsnew.html", "/me.html"])
    site.page("/me.html", ["/", site.xml("/foaf.rdf", "rdf foaf geo")], "xhtml")
    everything = []
    for folder in folders:
        pages = site.names(f"/{folder}/{{name}}.htm", 300 if folder in folders[:3] else 30, 2, "")
        everything += pages
        site.listing(f"/{folder}/index.html", f"/{folder}/index{{}}.html", pages, 60)
        for path in pages:
            has = {"church": "office word vml", "genealogy": site.rarely(excel=0.1)}.get(folder, "")
            links = ["/", f"/{folder}/index.html", *site.some(pages, 2)]
            if folder == "walks" and site.chance(0.6):
                links.append(site.xml(path.replace(".htm", ".gpx"), "gpx xsi garmin"))
            if folder == "software" and site.chance(0.2):
                links.append(site.xml(path.replace(".htm", ".xsl"), "xslt"))
            site.page(path, links, has)
    site.page("/whatsnew.html", [*site.some(everything, 30), site.feed("/whatsnew.xml", "rdf rss1 dc")])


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


LAYOUTS = (blog, university_cms, shop, wiki, hand_made, newspaper, radio_station, forum)
