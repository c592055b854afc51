// The bundler and the test runner both turn an import that ends in ?raw into the file's text.
declare module '*?raw' {
  const text: string;
  export default text;
}
