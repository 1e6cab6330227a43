declare module "mathfn/functions/beta.js" {
  const beta: {
    /** The inverse of the regularised incomplete beta function. */
    invIncBeta(probability: number, a: number, b: number): number;
  };
  export default beta;
}
