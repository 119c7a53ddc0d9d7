import { el, link } from './dom.ts';
import { overview } from './overview.ts';
import { runView } from './run-view.ts';

// The list stays in the page while a run is open, so that going back finds its filters and its place.
const list = overview();
const opened = el('div');
let listScroll = 0;

function show(): void {
  const id = location.hash.slice(1);
  if (!list.hidden) listScroll = scrollY;
  list.hidden = id !== '';
  opened.replaceChildren(id && runView(id));
  scrollTo(0, id ? 0 : listScroll);
}

history.scrollRestoration = 'manual';
document.body.append(
  el('header', '', link('#', '', el('strong', '', 'cli-switch'), ' runs')),
  el('main', '', list, opened),
);
addEventListener('hashchange', show);
show();
