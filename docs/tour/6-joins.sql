-- What was known at each purchase's moment. See docs/joins.md.
CREATE OR REPLACE TEMPORARY VIEW prices AS SELECT * FROM VALUES
  ('tea', DATE'2024-01-01', 3), ('tea', DATE'2024-01-10', 4), ('tea', DATE'2024-01-14', 6) t(item, day, price);
CREATE OR REPLACE TEMPORARY VIEW purchases AS SELECT * FROM VALUES
  (1, 'tea', DATE'2024-01-09'), (2, 'tea', DATE'2024-01-15'), (3, 'jam', DATE'2024-01-15') t(id, item, day);

-- The price that held on the day, and how often it had changed in the week before.
SELECT o.id, o.item, p.price,
       (SELECT count(*) FROM prices c WHERE c.item = o.item AND c.day BETWEEN o.day - 7 AND o.day) AS changes
FROM purchases o LEFT ASOF JOIN prices p MATCH_CONDITION (o.day >= p.day) ON o.item = p.item
ORDER BY o.id;
