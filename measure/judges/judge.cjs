// Prints the definitions of each JavaScript or TypeScript file named, according to the
// TypeScript compiler: one line of JSON a file. After --program, it prints each whole program.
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

/** The name of a definition that holds in all of its scope. @param {ts.Node} node @returns {string | undefined} */
function hoistedName(node) {
  if (ts.isExportDeclaration(node) && !node.moduleSpecifier) return node.getText();
  if (ts.isModuleDeclaration(node) && node.getText().startsWith("declare")) return node.name.text;
  const isMember = ts.isPropertyAssignment(node) && isFunctionValue(node.initializer);
  const isHoisted = ts.isFunctionLike(node) && !ts.isExpression(node);
  if (!(isMember || isHoisted || ts.isInterfaceDeclaration(node) || ts.isTypeAliasDeclaration(node))) return undefined;
  if (ts.canHaveDecorators(node) && ts.getDecorators(node)) return undefined;
  return `${ts.getNameOfDeclaration(node)?.getText()} ${ts.isAccessor(node) ? node.kind : ""}`;
}

/** Whether reaching it reads a name or calls anything. @param {ts.Node} node @returns {boolean} */
function runsCode(node) {
  if (ts.isFunctionLike(node) || ts.isTypeNode(node)) return false;
  if (ts.isCallLikeExpression(node) || ts.isShorthandPropertyAssignment(node) || ts.isIdentifier(node)) return true;
  const name = ts.getNameOfDeclaration(/** @type {ts.Declaration} */ (node));
  return childrenOf(node).some((child) => child !== name && runsCode(child));
}

/** Neighbours of one sort may change places. @param {ts.Node} node @returns {string} */
function freedom(node) {
  if (ts.isImportDeclaration(node)) return node.importClause ? "import" : "";
  if (ts.isExportDeclaration(node) || ts.isImportOrExportSpecifier(node)) return "import";
  if (ts.isVariableStatement(node) && /=\s*require\([^()]*\)[\w.]*;?$/.test(node.getText())) return "import";
  if (ts.isBindingElement(node) && /=\s*require\(/.test(node.parent.parent.getText())) return "import";
  if (ts.isObjectLiteralElementLike(node) && /^module.exports\b/.test(node.parent.parent.getText())) return "import";
  if (ts.isClassDeclaration(node) || ts.isEnumDeclaration(node) || ts.isModuleDeclaration(node)) return "definition";
  if (ts.isExpressionStatement(node) && kindOf(node.expression)) return "definition";
  const binds = ts.isVariableStatement(node) || ts.isPropertyDeclaration(node) || ts.isExportAssignment(node);
  return binds && !runsCode(node) ? "definition" : "";
}

/** @param {ts.Node} node @returns {ts.Node} */
function withoutParentheses(node) {
  if (ts.isParenthesizedExpression(node)) return withoutParentheses(node.expression);
  return ts.isParenthesizedTypeNode(node) ? withoutParentheses(node.type) : node;
}

/** The operator of a chain that may group in any way. @param {ts.Node} node @returns {string | undefined} */
function chainOf(node) {
  if (ts.isUnionTypeNode(node) || ts.isIntersectionTypeNode(node)) return String(node.kind);
  return ts.isBinaryExpression(node) ? /^(&&|\|\||\?\?|,)$/.exec(node.operatorToken.getText())?.[0] : undefined;
}

/** @param {ts.Node} node @returns {ts.Node[]} */
function operandsOf(node) {
  const children = childrenOf(node).map(withoutParentheses);
  return children.flatMap((child) => (chainOf(node) && chainOf(child) === chainOf(node) ? operandsOf(child) : [child]));
}

/** @param {ts.Node} node @returns {string} */
function program(node) {
  if (ts.isJsxText(node)) return node.text.replace(/^\s*\n\s*|\s*\n\s*$/g, "").replace(/\s+/g, " ");
  const children = operandsOf(node);
  if (children.length === 0) return spelling(node);
  let [run, previous] = [0, ""];
  const ranked = children.map((child) => {
    const name = hoistedName(child);
    if (name !== undefined) return { rank: -1, key: name, code: program(child) };
    run += Number(!previous || previous !== freedom(child));
    previous = freedom(child);
    const code = program(child);
    return { rank: run, key: code, code };
  });
  ranked.sort((a, b) => a.rank - b.rank || Number(a.key > b.key) - Number(a.key < b.key));
  const isChain = ts.isOptionalChain(node) && !ts.isNonNullExpression(node);
  return `(${node.kind} ${"operator" in node && node.operator} ${isChain} ${ranked.map(({ code }) => code).join("")})`;
}

/** @param {ts.SourceFile} file @returns {boolean} */
function parses(file) {
  return "parseDiagnostics" in file && Array.isArray(file.parseDiagnostics) && file.parseDiagnostics.length === 0;
}

const wantsProgram = process.argv[2] === "--program";
for (const path of process.argv.slice(wantsProgram ? 3 : 2)) {
  const file = ts.createSourceFile(path, fs.readFileSync(path, "utf8"), ts.ScriptTarget.Latest, true);
  if (wantsProgram) console.log(JSON.stringify(parses(file) ? program(file) : null));
  else console.log(JSON.stringify(definitionsIn(file, "")));
}
