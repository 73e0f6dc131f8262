// What all pages share.
'use strict';

// The data that the page was made with.
function pageData() {
  return JSON.parse(document.getElementById('data').textContent);
}

// Makes an element. `tag` may carry classes, as in 'div.card.wide'. A child that is a string is always text, never
// markup; arrays are flattened, and null and false are left out.
function element(tag, properties = {}, ...children) {
  const [name, ...classes] = tag.split('.');
  const node = Object.assign(document.createElement(name), properties);
  node.classList.add(...classes);
  node.append(...children.flat(Infinity).filter((child) => child !== null && child !== undefined && child !== false));
  return node;
}

function formatCount(count) {
  return count.toLocaleString('en-US');
}
