-- A snapshot, format 1. The comments are the reference for SQL users: `docs/sql.md` is generated from them.

CREATE TABLE runs (
    run VARCHAR, run_date DATE, started_at TIMESTAMP, finished_at TIMESTAMP, source VARCHAR,
    format_version INTEGER, method_version INTEGER, settings JSON, invented BOOLEAN
);
COMMENT ON TABLE runs IS 'The run.';
COMMENT ON COLUMN runs.run IS 'Its name: `YYYY-MM` or `YYYY-MM-DD`.';
COMMENT ON COLUMN runs.run_date IS 'The day the name stands for: the first, when it names a month.';
COMMENT ON COLUMN runs.started_at IS 'When the crawl or import began, in UTC.';
COMMENT ON COLUMN runs.finished_at IS 'When the snapshot was sealed, in UTC.';
COMMENT ON COLUMN runs.source IS '`crawl` or `import`.';
COMMENT ON COLUMN runs.format_version IS 'The version of this schema.';
COMMENT ON COLUMN runs.method_version IS 'Raised by a release that can move a count.';
COMMENT ON COLUMN runs.settings IS 'The settings of the crawl, as a JSON object.';
COMMENT ON COLUMN runs.invented IS 'True for the demo, whose sites are made up.';

CREATE TABLE sites (
    run VARCHAR, site VARCHAR, site_group VARCHAR, status VARCHAR, detail VARCHAR, roots VARCHAR[],
    discovered BOOLEAN, domain VARCHAR
);
COMMENT ON TABLE sites IS 'A site that the run set out to survey.';
COMMENT ON COLUMN sites.run IS 'The run.';
COMMENT ON COLUMN sites.site IS 'The host of its seed, with any port; with `--unit root`, the URL without its scheme.';
COMMENT ON COLUMN sites.site_group IS 'Its group in the seed file.';
COMMENT ON COLUMN sites.status IS '`measured`, `partial`, `blocked`, `unreachable` or `duplicate`. Only measured sites enter a share.';
COMMENT ON COLUMN sites.detail IS 'Why it is not measured.';
COMMENT ON COLUMN sites.roots IS 'Its content roots.';
COMMENT ON COLUMN sites.discovered IS 'True when it joined through `--discover`.';
COMMENT ON COLUMN sites.domain IS 'Its registrable domain, or its host when it has none.';

CREATE TABLE documents (
    run VARCHAR, site VARCHAR, url VARCHAR, fetched_at TIMESTAMP, outcome VARCHAR, http_status SMALLINT,
    detail VARCHAR, redirects_to VARCHAR, found_by VARCHAR, found_on VARCHAR, media_type VARCHAR, kind VARCHAR,
    encoding VARCHAR, bytes BIGINT, digest VARCHAR, well_formed BOOLEAN, xml_error VARCHAR, rdf_error VARCHAR,
    title VARCHAR, root_namespace VARCHAR, root_element VARCHAR, doctype VARCHAR, stylesheet VARCHAR,
    stylesheet_type VARCHAR, generator VARCHAR, server VARCHAR, indexable BOOLEAN,
    archive_file VARCHAR, archive_offset BIGINT
);
COMMENT ON TABLE documents IS 'A URL that the crawl of a site chose. Each redirect hop is one.';
COMMENT ON COLUMN documents.run IS 'The run.';
COMMENT ON COLUMN documents.site IS 'The site that the document is credited to.';
COMMENT ON COLUMN documents.url IS 'The URL of the document.';
COMMENT ON COLUMN documents.fetched_at IS 'When it was requested, in UTC; NULL when no response came.';
COMMENT ON COLUMN documents.outcome IS '`analysed`, `truncated`, `duplicate`, `redirected`, `not_markup`, `missing`, `refused`, `disallowed`, `outside_network`, `over_limit`, `out_of_time` or `failed`. Only the first two have rows in the other tables.';
COMMENT ON COLUMN documents.http_status IS 'The status code of the response.';
COMMENT ON COLUMN documents.detail IS 'The cause of the outcome, in words.';
COMMENT ON COLUMN documents.redirects_to IS 'Where a redirect or `meta refresh` leads.';
COMMENT ON COLUMN documents.found_by IS 'How the URL was found: `root`, `redirect`, `cross-link`, `import`, or a `link_kind`.';
COMMENT ON COLUMN documents.found_on IS 'The document or robots.txt that led to it.';
COMMENT ON COLUMN documents.media_type IS 'The Content-Type, in lower case and without parameters.';
COMMENT ON COLUMN documents.kind IS 'What it is, judged by content: `html`, `xhtml`, `rss`, `atom`, `sitemap`, `svg`, `rdf` and so on.';
COMMENT ON COLUMN documents.encoding IS 'The character encoding that it was read in.';
COMMENT ON COLUMN documents.bytes IS 'The size of the body, uncompressed.';
COMMENT ON COLUMN documents.digest IS 'The SHA-256 of the body, uncompressed, in hexadecimal.';
COMMENT ON COLUMN documents.well_formed IS 'Whether it is well-formed XML with well-formed namespaces. NULL when it neither is XML nor holds a declaration, or was cut short.';
COMMENT ON COLUMN documents.xml_error IS 'The first well-formedness error, with its line.';
COMMENT ON COLUMN documents.rdf_error IS 'Why its RDF did not parse. NULL when it parsed or there is none.';
COMMENT ON COLUMN documents.title IS 'The title of the page, feed or other document.';
COMMENT ON COLUMN documents.root_namespace IS 'The namespace of the root element.';
COMMENT ON COLUMN documents.root_element IS 'The local name of the root element.';
COMMENT ON COLUMN documents.doctype IS 'The document type declaration, without its internal subset.';
COMMENT ON COLUMN documents.stylesheet IS 'The `href` of its `xml-stylesheet` instruction.';
COMMENT ON COLUMN documents.stylesheet_type IS 'The language of that stylesheet: `xslt` or `css`.';
COMMENT ON COLUMN documents.generator IS 'The software that says it wrote the document.';
COMMENT ON COLUMN documents.server IS 'The Server header.';
COMMENT ON COLUMN documents.indexable IS 'False for a `noindex` document and the metadata it links to: counted, but never listed in the report or exported as RDF.';
COMMENT ON COLUMN documents.archive_file IS 'The WARC file in `archive/RUN/` that holds the response.';
COMMENT ON COLUMN documents.archive_offset IS 'The byte at which its record starts in that file.';

CREATE TABLE observations (
    run VARCHAR, site VARCHAR, url VARCHAR, namespace VARCHAR, syntax VARCHAR, relation VARCHAR, prefixes VARCHAR[]
);
COMMENT ON TABLE observations IS 'A namespace in a document, in one syntax.';
COMMENT ON COLUMN observations.run IS 'The run.';
COMMENT ON COLUMN observations.site IS 'The site that the document is credited to.';
COMMENT ON COLUMN observations.url IS 'The URL of the document.';
COMMENT ON COLUMN observations.namespace IS 'The namespace name, as written.';
COMMENT ON COLUMN observations.syntax IS '`xml`, `tag`, `text`, `rdfa`, `json-ld` or `microdata`. A site has a vocabulary by any but `text`.';
COMMENT ON COLUMN observations.relation IS '`usesAsRoot`, `uses`, `declares` or `quotes`.';
COMMENT ON COLUMN observations.prefixes IS 'The prefixes bound to it; the empty string stands for the default namespace.';

CREATE TABLE terms (
    run VARCHAR, site VARCHAR, url VARCHAR, namespace VARCHAR, syntax VARCHAR, term VARCHAR, term_kind VARCHAR,
    occurrences INTEGER
);
COMMENT ON TABLE terms IS 'An element, attribute, property or type in a document.';
COMMENT ON COLUMN terms.run IS 'The run.';
COMMENT ON COLUMN terms.site IS 'The site that the document is credited to.';
COMMENT ON COLUMN terms.url IS 'The URL of the document.';
COMMENT ON COLUMN terms.namespace IS 'The namespace name, as written.';
COMMENT ON COLUMN terms.syntax IS 'The syntax that it occurs in, as in `observations`.';
COMMENT ON COLUMN terms.term IS 'Its local name.';
COMMENT ON COLUMN terms.term_kind IS '`element`, `attribute`, `property` or `type`.';
COMMENT ON COLUMN terms.occurrences IS 'How often it occurs in the document.';

CREATE TABLE resources (run VARCHAR, site VARCHAR, url VARCHAR, namespace VARCHAR, relation VARCHAR);
COMMENT ON TABLE resources IS 'A document about a namespace.';
COMMENT ON COLUMN resources.run IS 'The run.';
COMMENT ON COLUMN resources.site IS 'The site that the document is credited to.';
COMMENT ON COLUMN resources.url IS 'The URL of the document.';
COMMENT ON COLUMN resources.namespace IS 'The namespace name, as written.';
COMMENT ON COLUMN resources.relation IS '`isSchemaFor`, `isTransformationFor` or `isDescriptionOf`.';

CREATE TABLE links (run VARCHAR, site VARCHAR, url VARCHAR, target VARCHAR, href VARCHAR, link_kind VARCHAR);
COMMENT ON TABLE links IS 'A link between two rows of `documents`.';
COMMENT ON COLUMN links.run IS 'The run.';
COMMENT ON COLUMN links.site IS 'The site that the document is credited to.';
COMMENT ON COLUMN links.url IS 'The URL of the document.';
COMMENT ON COLUMN links.target IS 'The `url` of the document linked to.';
COMMENT ON COLUMN links.href IS 'The link as written.';
COMMENT ON COLUMN links.link_kind IS '`page`, `frame`, `embed`, `feed`, `metadata`, `manifest`, `sitemap`, `stylesheet`, `schema` or `oai`.';

CREATE TABLE statements (
    run VARCHAR, site VARCHAR, url VARCHAR, subject VARCHAR, predicate VARCHAR, object VARCHAR, object_kind VARCHAR,
    datatype VARCHAR, language VARCHAR
);
COMMENT ON TABLE statements IS 'An RDF triple in a document.';
COMMENT ON COLUMN statements.run IS 'The run.';
COMMENT ON COLUMN statements.site IS 'The site that the document is credited to.';
COMMENT ON COLUMN statements.url IS 'The URL of the document.';
COMMENT ON COLUMN statements.subject IS 'An IRI, or a blank node written `_:name`.';
COMMENT ON COLUMN statements.predicate IS 'An IRI.';
COMMENT ON COLUMN statements.object IS 'An IRI, a blank node written `_:name`, or the text of a literal.';
COMMENT ON COLUMN statements.object_kind IS '`iri`, `blank` or `literal`.';
COMMENT ON COLUMN statements.datatype IS 'The datatype of a literal; NULL for a plain or language-tagged string.';
COMMENT ON COLUMN statements.language IS 'The language tag of a literal.';
