<sitemapindex xmlns="http://www.sitemaps.org/schemas/sitemap/0.9"
    xmlns:i="http://www.w3.org/2001/XMLSchema-instance"
    i:schemaLocation="http://www.sitemaps.org/schemas/sitemap/0.9 /index.xsd">
  <sitemap><loc> http://example.org/posts.xml.gz </loc></sitemap>
</sitemapindex>
