for (const button of document.querySelectorAll(".play")) {
  const audio = button.nextElementSibling;
  button.onclick = () => {
    const wasPlaying = !audio.paused;
    document.querySelectorAll("audio").forEach((other) => other.pause());
    audio.currentTime = 0;
    if (!wasPlaying) audio.play();
  };
  audio.onplay = audio.onpause = () => button.setAttribute("aria-pressed", !audio.paused);
}

for (const point of document.querySelectorAll(".point")) {
  point.onclick = () => (document.getElementById("picked").textContent = point.querySelector("title").textContent);
}

const table = document.getElementById("speaker-table");
if (table) {
  const rows = [...table.tBodies[0].rows];
  for (const heading of table.querySelectorAll("th:has(button)")) {
    heading.onclick = () => {
      const sign = heading.ariaSort === "ascending" ? -1 : 1;
      const numeric = heading.classList.contains("number");
      const value = (row) => row.cells[heading.cellIndex].dataset.value ?? row.cells[heading.cellIndex].textContent;
      const order = (a, b) => (numeric ? a - b : a.localeCompare(b, undefined, { numeric: true }));
      // Empty cells go last either way.
      rows.sort((a, b) => (value(a) === "") - (value(b) === "") || sign * order(value(a), value(b)));
      table.querySelectorAll("th").forEach((other) => (other.ariaSort = null));
      heading.ariaSort = sign > 0 ? "ascending" : "descending";
      table.tBodies[0].append(...rows);
    };
  }
  document.getElementById("search").oninput = ({ target }) => {
    const wanted = target.value.toLowerCase();
    for (const row of rows) row.hidden = ![...row.cells].some((cell) => cell.textContent.toLowerCase().includes(wanted));
  };
}
