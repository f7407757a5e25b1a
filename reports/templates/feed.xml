<?xml version="1.0" encoding="utf-8"?>
<feed xmlns="http://www.w3.org/2005/Atom" xml:lang="en">
<id>{{ feed_id }}</id>
<title>{{ masthead.name }}{{ " (invented data)" if invented }}</title>
<updated>{{ (editions|map(attribute="finished_at")|max).isoformat() }}Z</updated>
<author><name>nssurvey</name></author>
<link href="{{ masthead.absolute(addresses.HOME) }}"/>
<link rel="self" href="{{ masthead.absolute(addresses.FEED) }}"/>
{% for edition in editions %}
<entry>
<id>{{ edition.id }}</id>
<title>{{ edition.run|run_title }}: {{ summaries[edition.run][0] }}</title>
<updated>{{ edition.finished_at.isoformat() }}Z</updated>
<link href="{{ masthead.absolute(addresses.edition(edition.run)) }}"/>
<summary>{{ summaries[edition.run][0] }}.{% for line in summaries[edition.run][1:] %} {{ line }}{% endfor %} The survey measured {{ edition.measured_sites|counted("site") }} and read {{ edition.documents|counted("document") }}.{{ " The data is invented." if invented }}</summary>
</entry>
{% endfor %}
</feed>
