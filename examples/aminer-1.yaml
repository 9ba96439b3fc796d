# AMiner-I of the CARL paper: 1996 to 2005, without small venues and without papers that lack an abstract.
#
#     carl_train examples/aminer-1.yaml --papers dblp.txt --out aminer-1
#
# dblp.txt is any release of AMiner's citation network, as text or JSON. The paper's set has
# 160,713 authors, 111,409 papers and 150 venues, and its tasks split it at 2003 and 2004.
preset: paper
data:
  since: 1996
  before: 2006
  require_abstract: true
  # A starting point, not the paper's own figure: adjust it until --dry-run counts about as many venues.
  min_venue_papers: 300
