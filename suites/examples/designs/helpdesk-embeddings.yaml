# The tools as written, behind a search by meaning. It is tried because `recall` on the `design` cases favours it.
design:
  retrieve: {by: embeddings, top: 5}
