# AMiner-II of the CARL paper: 2006 to 2015, without small venues and without papers that lack an abstract.
#
#     carl_train examples/aminer-2.yaml --papers dblp.txt --out aminer-2
#
# dblp.txt is any release of AMiner's citation network, as text or JSON. The paper's set has
# 571,693 authors, 483,449 papers and 492 venues, and its tasks split it at 2013 and 2014.
preset: paper
data:
  since: 2006
  before: 2016
  require_abstract: true
  # A starting point, not the paper's own figure: adjust it until --dry-run counts about as many venues.
  min_venue_papers: 300
