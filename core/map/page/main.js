document.title = `${data.title} · CARL map`;
part("title").textContent = data.title;
const countText = ([type, count]) => `${number(count)} ${(count === 1 ? data.types : data.plurals)[type]}`;
part("counts").textContent = [...tally(data.type)].map(countText).join(" · ") || "No points";
if (data.unsampled) part("counts").append(` (a sample of ${number(points.length + data.unsampled)})`);
part("remarks").replaceChildren(...data.remarks.map((remark) => element("p", remark)));

const wide = matchMedia("(min-width: 761px)");
wide.onchange = () => (part("key").open = wide.matches);
wide.onchange();

showColourings();
followGestures(hover, select);
part("close").addEventListener("click", () => select(null));
part("search").addEventListener("input", showSearch);
part("search").addEventListener("focus", () => lastFound && showFound());
part("search").addEventListener("keydown", ({key}) => key === "Enter" && part("results").firstChild?.click());
document.addEventListener("pointerdown", ({target}) => target.closest("header") || (part("found").hidden = true));
document.addEventListener("keydown", ({key}) => {
  if (key !== "Escape") return;
  part("search").value = "";
  showSearch();
  select(null);
});

part("search").placeholder = source.placeholder;
part("search").value = source.start.query ?? "";
if (source.start.query) showSearch();
if (source.start.point !== undefined) visit(source.start.point);
