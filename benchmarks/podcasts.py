"""Invented podcast feeds, shaped like real ones: long show notes, and a dozen tags an episode."""

from random import Random

_HEAD = """<?xml version="1.0" encoding="UTF-8"?>
<rss version="2.0" xmlns:itunes="http://www.itunes.com/dtds/podcast-1.0.dtd"
     xmlns:podcast="https://podcastindex.org/namespace/1.0" xmlns:atom="http://www.w3.org/2005/Atom"
     xmlns:content="http://purl.org/rss/1.0/modules/content/">
<channel><title>Show {show}</title><generator>Castwright 4</generator><language>en</language>
<atom:link href="/feed.xml" rel="self" type="application/rss+xml"/><itunes:category text="Science"/>
"""
_EPISODE = """<item>
  <title>{title}</title><itunes:title>{title}</itunes:title><link>/episodes/{number}</link>
  <guid isPermaLink="false">{guid:032x}</guid><pubDate>Mon, 04 Jan 2027 03:00:00 GMT</pubDate>
  <description><![CDATA[{notes}]]></description><content:encoded><![CDATA[{notes}]]></content:encoded>
  <enclosure url="/audio/{guid:032x}.mp3" length="{length}" type="audio/mpeg"/>
  <itunes:duration>{seconds}</itunes:duration><itunes:episode>{number}</itunes:episode>
  <itunes:episodeType>full</itunes:episodeType><itunes:explicit>false</itunes:explicit>
  <itunes:image href="/art/{number}.jpg"/><podcast:transcript url="/text/{number}.vtt" type="text/vtt"/>
</item>
"""


def podcast_feed(show: int, size: int) -> bytes:
    chance = Random(show)
    words = ["".join(chance.choices("etaoinshrdlucmfw", k=chance.randint(2, 9))) for _ in range(3000)]
    pieces, length = [_HEAD.format(show=show)], 0
    while length < size:
        paragraphs = (" ".join(chance.choices(words, k=50)) for _ in range(chance.randint(1, 6)))
        episode = _EPISODE.format(
            title=" ".join(chance.choices(words, k=6)) + " – ’n more",
            notes="".join(f'<p>{text} <a href="/sponsor">&amp;</a></p>' for text in paragraphs),
            number=len(pieces),
            guid=chance.getrandbits(128),
            length=chance.randrange(10**8),
            seconds=chance.randrange(7200),
        )
        pieces.append(episode)
        length += len(episode)
    return "".join([*pieces, "</channel></rss>"]).encode()
