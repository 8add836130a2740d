// Equations on the web are drawn, since Typst's MathML drops some accents, and carry a text form.

// An equation in a line of text, for those who cannot see it.
#let spoken(it) = {
  let group(part) = {
    let words = spoken(part)
    if words.clusters().len() > 1 { "(" + words + ")" } else { words }
  }
  let part(name, sign) = if it.at(name, default: none) != none { sign + group(it.at(name)) }
  if type(it) == array { it.map(spoken).join(", ", default: "") }
  else if type(it) != content { if it == none { "" } else { str(it) } }
  else if it.has("children") { it.children.map(spoken).join(default: "") }
  else if it.has("text") { spoken(it.text) }
  else if it.func() == math.frac { group(it.num) + "/" + group(it.denom) }
  else if it.func() == math.binom { group(it.upper) + " choose " + group(it.lower) }
  else if it.func() == math.root { "√" + group(it.radicand) }
  else if it.func() == math.primes { "′" * it.count }
  else if it.func() == math.accent { spoken(it.base) + spoken(it.accent) }
  else if it.func() == math.overline { group(it.body) + "\u{304}" }
  else if it.func() == math.attach { spoken(it.base) + part("tr", "") + part("b", "_") + part("t", "^") }
  else if it.has("rows") { spoken(it.rows) }
  else if it.has("body") { spoken(it.body) }
  else if it.has("child") { spoken(it.child) }
  else { " " }
}

#let drawn(it) = {
  let attrs = (class: "maths", role: "img", aria-label: spoken(it.body).trim())
  if it.block { html.elem("div", attrs: attrs, html.frame(it)) }
  else { html.elem("span", attrs: attrs, box(html.frame(it))) }
}
