# Films, their actors and their genres. Put this file beside three tables with these columns:
#
#   films.tsv.gz    id, title, year, text
#   cast.tsv.gz     film, actor
#   genres.tsv.gz   film, genre
#
# Actors and genres have no table of their own: the edges name them. See docs/reference/tables.md.
data:
  nodes:
    film: {file: films.tsv.gz, id: id, name: title, text: [text], time: year}
  edges:
    cast: {file: cast.tsv.gz, from: film, to: actor}
    genre: {file: genres.tsv.gz, from: film, to: genre}
