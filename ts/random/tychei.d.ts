// The package's own typings cover only its main entry, which imports Node's crypto module.
declare module "seedrandom/lib/tychei.js" {
  export default function tychei(seed: string): import("seedrandom").PRNG;
}
