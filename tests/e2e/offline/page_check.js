// Runs in a report's page, and holds each number there to what page_expectations.js works out from the JSON and the
// input, and never from the page's own data. A number that is not accounted for is a fault too.

const faults = new Set();
const titles = new Set();
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const sum = (list, of) => list.reduce((total, item) => total + of(item), 0);
const month = (hourly) => hourly * 730;
const share = (part, whole) => 100 * part / whole;
const amount = (resource, value) => resource === 'cpu' ? value / 1000 : value;
const more = (list, named) => list.length > named + 1 ? [list.length - named] : [];
const same = (what, shown, wanted) => {
  if (JSON.stringify(shown) !== JSON.stringify(wanted)) faults.add(`${what}: ${shown}, should be ${wanted}`);
};

// Each with the half of its last digit that rounding may have cost.
function numbersIn(text) {
  const numbers = text.replace(/new-\d+/g, '').matchAll(/(\d+(?:,\d{3})*)(?:\.(\d+))?(m\b|Mi|Gi)?/g);
  return [...numbers].map(([, whole, fraction = '', unit]) => {
    const scale = {m: 1e-3, Mi: 2 ** 20, Gi: 2 ** 30}[unit] ?? 1;
    const value = Number(`${whole.replaceAll(',', '')}.${fraction}`) * scale;
    return {value, slack: 0.5001 * scale / 10 ** fraction.length};
  });
}
const valuesIn = (text) => numbersIn(text).map((number) => number.value);

function holdText(text, wanted) {
  const shown = numbersIn(text);
  if (shown.length === wanted.length && shown.every(({value, slack}, i) => Math.abs(value - wanted[i]) <= slack)) return;
  faults.add(`"${text}" should have ${wanted.map((number) => Number(number.toFixed(3))).join(' ')}`);
}

const checked = new Set();
function textsOf(element) {
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  const texts = [];
  while (walker.nextNode()) texts.push(walker.currentNode);
  return texts;
}
// `quoted` are strings of the JSON that the element may repeat.
function hold(element, wanted, quoted = []) {
  const texts = textsOf(element);
  for (const text of texts) checked.add(text);
  holdText(quoted.reduce((text, quote) => text.replaceAll(quote, ''), texts.map((text) => text.data).join(' ')), wanted);
}

// With those that its button counts.
function countRows(panel, rows, wanted) {
  const button = panel.querySelector(':scope > .more');
  if (button) hold(button, [wanted - rows.length]);
  else same(`rows of ${panel.parentNode.firstChild.textContent}`, rows.length, wanted);
}

function checkSection(sections, heading, panel, isFiltered) {
  const {title = [], rows, whole} = sections[Object.keys(sections).find((start) => heading.textContent.startsWith(start))]();
  const shown = all('tbody tr, .statement', panel);
  const cut = heading.textContent.includes(' · ');
  if (cut && (whole || !isFiltered)) faults.add(`${heading.textContent} is cut`);
  const count = cut ? valuesIn(heading.textContent).at(-2) : rows.length;
  hold(heading, cut ? [...title, count, rows.length] : title);
  countRows(panel, shown, count);
  for (const element of shown) {
    const row = rows.find(({key}) => element.textContent.startsWith(key));
    if (!row) faults.add(`unknown row: ${element.textContent}`);
    hold(element, row?.numbers ?? [], row?.quoted);
  }
}

function checkPods(panel, wanted, hasMethods) {
  const rows = all('tbody tr', panel);
  countRows(panel, rows, wanted.length);
  for (const row of rows) {
    const cells = [...row.cells].map((cell) => cell.textContent);
    const pod = wanted.find(({name}) => name === cells[0]) ?? {};
    same('pod', cells.slice(0, -2), [pod.name, pod.node, pod.to, ...hasMethods ? [pod.method ?? '-'] : []]);
    hold(row, [amount('cpu', pod.cpu), pod.memory]);
  }
}

function checkGauge(gauge, node, list, resource) {
  const room = node.allocatable[resource];
  if (gauge.querySelector('.gone')) return same(`pods of absent ${node.node}`, list.length, 0);
  const used = sum(list, (pod) => pod[resource]);
  hold(gauge, [share(used, room)]);
  holdText(gauge.lastChild.title, [amount(resource, used), amount(resource, room)]);
  same(`pieces of ${node.node}`, all('i', gauge).length, list.length);
  for (const piece of all('i', gauge)) {
    const request = list.find((pod) => piece.title.startsWith(`${pod.name}:`))?.[resource];
    holdText(`${piece.title} ${parseFloat(piece.style.width).toFixed(2)}`, [amount(resource, request), share(request, room)]);
  }
}

function checkNode(row, node, resource, hasMethods) {
  const [name, before, after, verdict] = row.firstChild.children;
  hold(name, [month(node.hourlyCost)]);
  checkGauge(before, node, node.before, resource);
  checkGauge(after, node, node.after, resource);
  same(node.node, verdict.firstChild.textContent, node.status);
  hold(verdict, node.verdict);
  row.open = true;
  row.dispatchEvent(new Event('toggle'));
  checkPods(row.querySelector('.panel'), [...new Set([...node.before, ...node.after])], hasMethods);
}

function checkView({nodes, listed = nodes, pods, sections, hasMethods}, query, status, resource) {
  const isFound = (pod) => query && (pod.workload === query || pod.name.startsWith(`${query}/`) || pod.name.endsWith(query));
  const nodeNamed = (name) => nodes.find((node) => node.node === name);
  const passes = (name) => status === 'All' || nodeNamed(name)?.status === status;
  const wanted = listed.filter((node) => passes(node.node) &&
      (!query || node.node === query || [...node.before, ...node.after].some(isFound)));
  const rows = all('#nodes > details');
  hold(document.querySelector('#count'), wanted.length < listed.length ? [wanted.length, listed.length] : [listed.length]);
  same('nodes', rows.map((row) => row.querySelector('b').textContent).sort(), wanted.map((node) => node.node).sort());
  for (const row of rows) checkNode(row, nodeNamed(row.querySelector('b').textContent), resource, hasMethods);

  const passing = pods.filter((pod) => pod.own && (passes(pod.node) || passes(pod.to)));
  for (const [heading, panel] of all('#urgent > section, #sections > section').map((section) => section.children)) {
    titles.add(heading.textContent.replace(/[$\d:·].*/, '').trim());
    if (heading.textContent.startsWith('Pods found')) {
      const found = passing.filter(isFound);
      const by = (method) => found.filter((pod) => pod.method === method).length;
      hold(heading, hasMethods ? [found.length, by('Evict'), by('Surge')] : []);
      checkPods(panel, found, hasMethods);
    } else if (/^(Moves|Placements)/.test(heading.textContent)) {
      checkPods(panel, passing.filter((pod) => pod.isStep && (!query || isFound(pod) || [pod.node, pod.to].includes(query))), hasMethods);
    } else if (heading.textContent === 'Pods left pending') {
      checkPods(panel, passing.filter((pod) => !pod.isStep && pod.node === 'pending'), hasMethods);
    } else {
      checkSection(sections, heading, panel, query || status !== 'All');
    }
  }
  for (const text of textsOf(document.querySelector('main'))) {
    if (!checked.has(text) && numbersIn(text.data).length) faults.add(`unchecked: ${text.data}`);
  }
}

function checkPage(expect) {
  try {
    const page = expect();
    for (const figure of all('#figures > div')) hold(figure, page.figures[figure.firstChild.textContent]?.() ?? []);
    for (const id of ['headline', 'doubts', 'notes']) hold(document.getElementById(id), page[id] ?? []);
    const box = document.querySelector('#search');
    const statuses = all('#statuses button');
    for (const query of ['', 'shop', page.pods.at(-1).workload, (page.listed ?? page.nodes)[0].node]) {
      box.value = query;
      box.dispatchEvent(new Event('input'));
      for (const status of statuses.length ? statuses : [null]) {
        status?.click();
        for (const resource of all('#resources button')) {
          resource.click();
          checkView(page, query, status?.textContent ?? 'All', resource.textContent.toLowerCase());
        }
      }
    }
  } catch (error) {
    faults.add(error.stack);
  }
  document.querySelector('main').textContent = [...faults, `Sections: ${[...titles].join(', ')}`].join('\n');
}
