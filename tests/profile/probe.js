// Appended to a report: uses the page as a reader would, and prints what it then shows.
{
  const all = (selector) => [...document.querySelectorAll(selector)];
  const column = (index) => all("#lines tbody tr").map((row) => row.cells[index].textContent);
  const sortBy = (title) => all("#lines th").find((cell) => cell.textContent === title).click();
  const links = () => all(".link").map((link) => link.dataset);
  const facts = { title: all("h1")[0].textContent, cores: all(".core").length };
  facts.links = links().length;
  facts.load = links().reduce((sum, link) => sum + Number(link.bytes), 0);
  facts.colours = new Set(all(".link").map((link) => link.getAttribute("fill"))).size;
  facts.cells = all(".cell").length;
  facts.costliest = column(1)[0];
  sortBy("Calls");
  facts.mostCalls = column(3)[0];
  sortBy("Calls");
  facts.fewestCalls = column(3)[0];
  facts.oddName = column(0).find((place) => place.includes("<"));
  facts.injected = all("img, b").length;
  facts.memory = all("#memory tbody tr")[0].cells[3].textContent;
  facts.requests = performance.getEntriesByType("resource").length;
  facts.overflows = document.documentElement.scrollWidth > window.innerWidth;
  all("#traffic")[0].selectedIndex = 1;
  all("#traffic")[0].dispatchEvent(new Event("change"));
  facts.atomicLinks = links().length;
  const lines = Object.entries(facts).map(([name, value]) => `FACT ${name} ${value}`);
  document.documentElement.textContent = `\n${lines.join("\n")}\n`;
}
