// Reads [{source, caseless, texts, timeout?}]. Writes the offsets in each text at which a match
// starts; or "invalid"; or "slow" where JavaScript's backtracking does not end in time.
const vm = require("vm");

function starts(regex, text) {
  const found = [];
  let index = 0;
  for (const [offset, character] of [...(regex.unicode ? text : text.split("")), ""].entries()) {
    regex.lastIndex = index;
    if (regex.test(text)) found.push(offset);
    index += character.length;
  }
  return found;
}

const call = new vm.Script("work()");

function answer({ source, caseless, texts, timeout = 50 }) {
  const [leading, flags] = /^\(\?([ims]+)\)/.exec(source) ?? ["", ""];
  const unicode = source.includes("\\u{") || source.includes("\\p{");
  let regex;
  try {
    regex = new RegExp(
      source.slice(leading.length),
      "y" + flags.replace("i", "") + (caseless ? "i" : "") + (unicode ? "u" : ""),
    );
  } catch {
    return "invalid";
  }
  globalThis.work = () => texts.map((text) => starts(regex, text));
  try {
    return call.runInThisContext({ timeout });
  } catch {
    return "slow";
  }
}

console.log(JSON.stringify(JSON.parse(require("fs").readFileSync(0, "utf8")).map(answer)));
