"""The layouts that `survey/crawl/variety.py` may be tuned on."""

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


LAYOUTS = (blog, university_cms, repository, data_portal, standards_body, shop, wiki, hand_made)
