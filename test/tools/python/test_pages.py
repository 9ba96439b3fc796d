"""The server's pages in a real browser, on synthetic papers and on synthetic tables."""

import csv
import io
import re
import shutil
from pathlib import Path
from typing import NamedTuple

import pytest
from playwright.sync_api import expect, sync_playwright
from serving import TOKEN, serving
from support import train

import carl

# Readers drop the tags of a title, but keep these.
MARKUP = """<img src=x onerror="document.title='run'"> & </script>"""
DOI = "10.1000/a#b?c"
expect.set_options(timeout=60_000)


class Site(NamedTuple):
    url: str
    document: str
    person: str
    headings: list[str]  # of the search
    partners: str
    peers: str


@pytest.fixture(scope="module")
def browser():
    program = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if not program:
        pytest.skip("there is no Chromium or Chrome")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def page(browser):
    """An error in a script fails the test, as does a breach of the policy or a request to another host."""
    faults = []
    context = browser.new_context()
    tab = context.new_page()
    tab.on("pageerror", lambda error: faults.append(error))
    tab.on("console", lambda line: "Content Security" in line.text and faults.append(line.text))
    tab.on("request", lambda request: "//127.0.0.1:" in request.url or faults.append(request.url))
    yield tab
    for frame in tab.frames:
        assert frame.locator("main img").count() == 0
    context.close()
    assert faults == []


def model_of_papers(papers):
    records = [paper | {"title": f"{paper['title']} {MARKUP}", "references": []} for paper in papers]
    records[0]["doi"] = DOI
    records[1]["references"] = [records[0]["id"]]
    return train(records)


def model_of_films(papers):
    films = [
        {
            "id": f"f/{one['id']}?&#",
            "title": f"{one['title']} {MARKUP}",
            "plot": one["abstract"],
            "year": one["year"],
        }
        for one in papers
    ]
    pairs = list(zip(films, papers, strict=True))
    cast = [{"film": film["id"], "actor": name} for film, one in pairs for name in one["authors"]]
    genres = [{"film": film["id"], "genre": f"<b>{one['venue']}</b>"} for film, one in pairs]
    return train(
        nodes={"film": carl.Nodes(films, id="id", name="title", text=["title", "plot"], time="year")},
        edges={"cast": carl.Edges(cast, "film", "actor"), "kind": carl.Edges(genres, "film", "genre")},
    )


@pytest.fixture(scope="module", params=["papers", "films"])
def site(request, papers):
    if request.param == "papers":
        model = model_of_papers(papers)
        words = "paper", "author", ["Papers", "Authors", "Venues"], "Co-authors", "Suggested collaborators"
    else:
        model = model_of_films(papers)
        words = (
            "film",
            "actor",
            ["Films", "Actors", "Genres"],
            "Actors with films in common",
            "Similar actors",
        )
    with model.serve(port=0, background=True) as server:
        yield Site(server.url, *words), model


def section(page, heading):
    return page.locator("section").filter(
        has=page.get_by_role("heading", name=re.compile(f"^{heading}"), level=2)
    )


def titles(within):
    return within.locator("h3")


def names_found(model, *text, **options):
    return [row["name"] or row["id"] for row in model.search(*text, **options)]


def search(page, site, text):
    page.goto(site.url)
    expect(page.get_by_role("searchbox")).to_be_focused()
    page.keyboard.type(text)
    page.keyboard.press("Enter")


def test_a_search(page, site):
    site, model = site
    search(page, site, "galaxy redshift")
    expect(page.locator("h2")).to_have_text(site.headings)
    expected = names_found(model, "galaxy redshift")
    assert "<img src=x" in expected[0]
    expect(titles(page)).to_have_text(expected)
    expect(page.locator(".reasons").first).to_contain_text("Words: ")

    section(page, site.headings[0]).get_by_role("button", name="Show more").click()
    expect(titles(page)).to_have_count(30)
    year = model.search("galaxy redshift", k=1)[0]["year"]
    page.get_by_text("Filters").click()
    page.get_by_label("To year").fill(str(year - 1))
    page.keyboard.press("Enter")
    expect(titles(page)).to_have_text(names_found(model, "galaxy redshift", before=year))
    page.reload()
    expect(page.get_by_label("To year")).to_have_value(str(year - 1))
    page.go_back()
    expect(titles(page)).to_have_text(expected)

    titles(page).first.get_by_role("link").click()
    expect(page.locator("h1")).to_have_text(expected[0])
    expect(page.locator(".abstract")).to_contain_text("galax", ignore_case=True)
    expect(titles(section(page, "Related"))).to_have_count(5)
    search(page, site, "xyzzy")
    expect(page.get_by_role("status")).to_contain_text("word")


def test_a_person(page, site):
    site, model = site
    best = max(model.search("galaxy", type=site.person), key=lambda row: row["links"])
    name = best["name"] or best["id"]
    page.goto(f"{site.url}#/search?q=galaxy&type={site.person}")
    page.get_by_role("link", name=name, exact=True).click()
    expect(page.locator("h1")).to_have_text(name)
    expect(section(page, "Topics over time").get_by_role("img")).to_be_visible()
    expect(section(page, site.headings[0]).locator(".badge")).to_have_text(str(best["links"]))
    expect(section(page, site.partners)).to_contain_text("together")
    peers = names_found(model, node=best["node"], exclude_linked=True, k=5)
    expect(section(page, site.peers).locator(".row > div > a")).to_have_text(peers)
    section(page, site.headings[0]).get_by_role("button", name="Show more").click()
    expect(titles(section(page, site.headings[0]))).to_have_count(min(best["links"], 36))

    search(page, site, name)
    expect(titles(section(page, "By name"))).to_have_text([name])


def test_a_doi_and_citations(page, papers):
    with model_of_papers(papers).serve(port=0, background=True) as server:
        search(page, server, f"doi:{DOI}")
        titles(section(page, "By name")).get_by_role("link").click()
        expect(page.get_by_role("link", name=f"doi:{DOI}")).to_have_attribute(
            "href", "https://doi.org/10.1000/a%23b%3Fc"
        )
        titles(section(page, "Cited by")).first.get_by_role("link").click()
        expect(section(page, "Cites")).to_contain_text(papers[0]["title"])


def test_a_topic(page, site):
    site, model = site
    topics = model.topics()
    page.goto(site.url)
    page.get_by_role("link", name="Topics", exact=True).click()
    expect(titles(page)).to_have_text([row["label"] for row in topics if not row["parent"]])
    page.locator(".tile").first.click()
    expect(page.locator("h1")).to_have_text(topics[0]["label"])
    expect(page.locator("figure")).to_have_count(2)
    for kind, heading in ((site.document, "Key"), (site.person, f"Leading {site.person}s")):
        leader = next(row for row in topics.leaders if (row["topic"], row["kind"]) == ("1", kind))
        expect(section(page, heading).get_by_role("link").first).to_contain_text(leader["name"])
    page.get_by_label("Search within this topic").fill("galaxy")
    page.keyboard.press("Enter")
    expect(titles(page)).to_have_text(names_found(model, "galaxy", topic="1"))


def test_the_map(page, site):
    site, model = site
    search(page, site, "galaxy redshift")
    page.get_by_role("link", name="Show on the map").click()
    frame = page.frame_locator("iframe")
    results = frame.locator("#results span")
    expect(results).to_have_text(names_found(model, "galaxy redshift", k=50)[:30])
    lit = page.frames[1].evaluate("points.filter(isLit).map((point) => data.name[point])")
    assert set(names_found(model, "galaxy redshift", k=50)) < set(lit)
    assert len(lit) <= 60

    frame.get_by_role("searchbox").fill("protein")
    first = names_found(model, "protein", k=50)[0]
    expect(results.first).to_have_text(first)
    expect(page).to_have_url(re.compile(r"#/map\?q=protein$"))
    results.first.click()
    frame.get_by_role("link", name="Open its page").click()
    expect(page.locator("h1")).to_have_text(first)
    page.get_by_role("link", name="Show on the map").click()
    expect(frame.locator("h2")).to_have_text(first)


def test_a_reading_list(page, site):
    site, model = site
    found = model.search("galaxy redshift")
    search(page, site, "galaxy redshift")
    for place, mark in enumerate(("Relevant", "Irrelevant", "Relevant")):
        page.locator(".card").nth(place).get_by_role("button", name=mark, exact=True).press("Space")
    page.reload()
    expect(page.locator("[aria-pressed=true]")).to_have_text(["Relevant", "Irrelevant", "Relevant"])

    page.locator("header nav a").last.click()
    relevant = [found[2], found[0]]
    suggested = model.search(node=[row["node"] for row in relevant], unlike=found[1]["node"])
    expect(titles(page)).to_have_text([row["name"] for row in suggested])
    page.locator(".card").first.get_by_role("button", name="Relevant", exact=True).press("Enter")
    relevant.insert(0, suggested[0])
    expect(section(page, "Relevant").get_by_role("link")).to_have_text([row["name"] for row in relevant])
    expect(page.locator(".card").first.get_by_role("button", name="Relevant", exact=True)).to_be_focused()

    for name in ("RIS", "BibTeX", "CSV"):
        with page.expect_download() as download:
            page.get_by_role("button", name=name).click()
        text = Path(download.value.path()).read_bytes().decode("utf-8-sig")
        assert text == model.bibliography([row["node"] for row in relevant], name)
    assert [row["name"] for row in csv.DictReader(io.StringIO(text))] == [row["name"] for row in relevant]


def test_every_view_fits_a_phone(page, site):
    site, model = site
    page.set_viewport_size({"width": 340, "height": 700})
    person = model.search("galaxy", type=site.person)[0]["node"]
    for view in (
        "",
        "search?q=galaxy&topic=1",
        f"node?id={person}",
        "topics",
        "topic?id=1",
        "map",
        "list",
        "other",
    ):
        page.goto("about:blank")
        page.goto(f"{site.url}#/{view}")
        expect(page.locator("main[aria-busy=false] > *").first).to_be_attached()
        assert page.evaluate("document.documentElement.scrollWidth") <= 340, view


def test_a_network_with_no_text(page, papers):
    model = train(edges=[{"from": name, "to": one["id"]} for one in papers for name in one["authors"]])
    with model.serve(port=0, background=True) as server:
        search(page, server, papers[0]["authors"][0])
        titles(page).get_by_role("link").first.click()
        expect(section(page, r"Link \(outgoing\)")).to_be_visible()
        expect(section(page, "Similar nodes").locator(".row")).to_have_count(5)


def test_it_asks_for_the_token(page, folder):
    with serving(folder, CARL_TOKEN=TOKEN) as server:
        page.goto(f"{server.url}#/topics")
        page.get_by_label("Token").fill("wrong")
        page.keyboard.press("Enter")
        expect(page.locator("main")).to_contain_text("not accepted")
        page.get_by_label("Token").fill(TOKEN)
        page.keyboard.press("Enter")
        expect(page.locator("h1")).to_have_text("Topics")
