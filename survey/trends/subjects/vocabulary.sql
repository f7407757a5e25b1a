-- Each document's vocabularies.
SELECT DISTINCT hash(site) AS s, hash(site, url) AS d, hash(vocabulary) AS subject
FROM $snapshot.observations JOIN vocabularies USING (namespace) WHERE NOT is_mention(syntax);

SELECT DISTINCT hash(vocabulary) AS subject, vocabulary FROM vocabularies
