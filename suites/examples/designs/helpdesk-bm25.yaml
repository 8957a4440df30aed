# The tools as written, behind a search by words.
design:
  retrieve: {by: bm25, top: 5}
