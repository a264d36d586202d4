<?xml version="1.0" encoding="UTF-8"?>
<rss version="2.0">
  <channel>
    <title>Example Bulletin (invented)</title>
    <link>https://example.org/bulletin/</link>
    <description>Invented news about invented places, to show the format.</description>
    <item>
      <title>Norovirus closes a ward in Brackenhollow</title>
      <link>https://example.org/bulletin/norovirus-ward</link>
      <guid>https://example.org/bulletin/norovirus-ward</guid>
      <pubDate>Mon, 03 Mar 2025 08:30:00 GMT</pubDate>
      <description><![CDATA[<p>Visits are paused after <b>eleven</b> patients fell ill.</p>]]></description>
    </item>
    <item>
      <title>Tick warning for walkers &amp; dog owners</title>
      <link>https://example.org/bulletin/ticks</link>
      <guid>https://example.org/bulletin/ticks</guid>
      <pubDate>Wed, 05 Mar 2025 17:10:00 +0100</pubDate>
      <description>A mild winter has brought ticks out early on the hills above Saltmarrow.</description>
    </item>
    <item>
      <title>Brackenhollow ward reopens</title>
      <link>https://example.org/bulletin/ward-reopens</link>
      <guid>https://example.org/bulletin/ward-reopens</guid>
      <pubDate>Fri, 14 Mar 2025 09:00:00 GMT</pubDate>
      <description>No patient has had symptoms for three days.</description>
    </item>
  </channel>
</rss>
