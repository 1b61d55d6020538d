<?xml version="1.0" encoding="utf-8"?>
<feed xmlns="http://www.w3.org/2005/Atom"><title>Wire</title>
<entry><id>struck</id><title>Harlow loses records</title><content type="html">&lt;p&gt;Thieves took &lt;del&gt;4,800&lt;/del&gt;&lt;ins&gt;48,000&lt;/ins&gt; records and asked $750&lt;sup&gt;2&lt;/sup&gt; for each.&lt;/p&gt;</content></entry>
<entry><id>table</id><title>Depots hit</title><content type="xhtml"><div xmlns="http://www.w3.org/1999/xhtml"><table><tr><td>Eastmere</td><td>12</td><td>300</td></tr></table></div></content></entry>
<entry><title>SociÃ©tÃ© Orrin is fined</title><summary>The bankâ€™s fine is due in May.</summary></entry>
<entry><id>tags</id><title type="text">Kelder mends &lt;iframe src=x&gt; flaw</title><summary type="text">A &lt;script&gt; tag or an &lt;a href="x"&gt; link stole sessions.</summary></entry>
<entry><id>encoded</id><title>Mill</title><content type="text/plain" mode="base64">VGhlIG1pbGwgY2xvc2VkLg==</content></entry>
<entry><title>Alert: Vel&#173;mouth port shut</title><link href="https://alerts.example/url?url=https://news.example/port"/><summary>The port shut on Monday.</summary></entry>
<entry><id>dated</id><title>Strike ends</title><published>Utorak, March 3, 2020 - 19:32</published><summary>The strike is over.</summary></entry>
<entry><id>plain</id><title>Fire at the depot</title><content type="html">&lt;p&gt;A fire destroyed two buses and a workshop at the Kelder depot on Sunday night, the council said.&lt;/p&gt;</content></entry>
</feed>
