// Prints the definitions of each JavaScript or TypeScript file named, according to the
// TypeScript compiler: one line of JSON a file.
const fs = require("node:fs");
const ts = require("typescript");

/** @typedef {{kind: string, parent: string, name: string, code: string, calls: string[]}} Definition */

/** @param {ts.Node} node @returns {ts.Node[]} */
function childrenOf(node) {
  /** @type {ts.Node[]} */
  const children = [];
  ts.forEachChild(node, (child) => void children.push(child));
  return children;
}

/** Code without its formatting. @param {ts.Node} node @returns {string} */
function spelling(node) {
  if (ts.isParenthesizedExpression(node)) return spelling(node.expression);
  if (ts.isParenthesizedTypeNode(node)) return spelling(node.type);
  if (ts.isJsxText(node)) return node.text.replace(/\s+/g, "");
  if (ts.isEmptyStatement(node) || /^\{(" "|' '|\/\*.*\*\/)\}$/s.test(ts.isJsxExpression(node) ? node.getText() : ""))
    return "";
  if (ts.isMemberName(node) || ts.isLiteralExpression(node) || ts.isTemplateLiteralToken(node)) return `<${node.text}>`;
  const operator = "operator" in node ? node.operator : "";
  const keyword = ts.isVariableDeclarationList(node) ? node.flags & ts.NodeFlags.BlockScoped : "";
  return `(${node.kind} ${operator} ${keyword} ${childrenOf(node).map(spelling).join("")})`;
}

/** @param {ts.Node} node @returns {string[]} */
function callsIn(node) {
  const inner = childrenOf(node).flatMap(callsIn);
  if (!ts.isCallExpression(node) && !ts.isNewExpression(node)) return inner;
  const callee = ts.isPropertyAccessExpression(node.expression) ? node.expression.name : node.expression;
  return ts.isMemberName(callee) ? [callee.text, ...inner] : inner;
}

/** @param {ts.Node | undefined} node @returns {boolean} */
function isFunctionValue(node) {
  return node !== undefined && (ts.isArrowFunction(node) || ts.isFunctionExpression(node));
}

/** @param {ts.Node} node @returns {string | undefined} */
function kindOf(node) {
  if (ts.isClassDeclaration(node)) return "CLASS";
  if (ts.isInterfaceDeclaration(node)) return "INTERFACE";
  if (ts.isEnumDeclaration(node)) return "ENUM";
  if (ts.isTypeAliasDeclaration(node)) return "TYPE_ALIAS";
  if (ts.isFunctionDeclaration(node) || ts.isMethodDeclaration(node) || ts.isAccessor(node)) return "FUNCTION";
  if (ts.isMethodSignature(node) || ts.isConstructorDeclaration(node)) return "FUNCTION";
  if (ts.isVariableDeclaration(node) || ts.isPropertyDeclaration(node)) {
    return isFunctionValue(node.initializer) ? "FUNCTION" : undefined;
  }
  const assignsProperty = ts.isBinaryExpression(node) && ts.isPropertyAccessExpression(node.left);
  return assignsProperty && node.operatorToken.kind === ts.SyntaxKind.EqualsToken && isFunctionValue(node.right)
    ? "FUNCTION"
    : undefined;
}

/** The definitions outside functions and values. @param {ts.Node} holder @param {string} parent @returns {Definition[]} */
function definitionsIn(holder, parent) {
  return childrenOf(holder).flatMap((node) => {
    const kind = kindOf(node);
    if (!kind) return ts.isExpression(node) || ts.isTypeNode(node) ? [] : definitionsIn(node, parent);
    const written = ts.isBinaryExpression(node)
      ? node.left
      : ts.getNameOfDeclaration(/** @type {ts.Declaration} */ (node));
    const path = ts.isConstructorDeclaration(node) ? "constructor" : (written?.getText() ?? "");
    const [, owner = parent, name] = /^(?:(\w+)\.prototype\.|[\w.]+\.)?([\w$#]+)$/.exec(path) ?? [];
    if (!name || path === "module.exports") return [];
    // A binding's `const` and `export` are part of its function.
    const whole =
      ts.isVariableDeclaration(node) && node.parent.getChildAt(1).getChildCount() === 1 ? node.parent.parent : node;
    const own = { kind, parent: owner, name, code: spelling(whole), calls: kind === "FUNCTION" ? callsIn(node) : [] };
    return kind === "CLASS" || kind === "INTERFACE" ? [own, ...definitionsIn(node, name)] : [own];
  });
}

for (const path of process.argv.slice(2)) {
  const file = ts.createSourceFile(path, fs.readFileSync(path, "utf8"), ts.ScriptTarget.Latest, true);
  console.log(JSON.stringify(definitionsIn(file, "")));
}
