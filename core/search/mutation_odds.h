#pragma once

/// The odds of each random choice that changes a form. They were tuned together on the Feynman
/// equations, in both sets of docs/performance.md, and none has been measured alone.
namespace vitrine::odds {

// A mutation. Its seven kinds add up to 1.
constexpr double addTerm = 0.22;
constexpr double multiplyByBinomial = 0.18;
constexpr double multiplyByFunction = 0.18;
constexpr double wrapSum = 0.06;
constexpr double replaceFactor = 0.26;
constexpr double adjustExponent = 0.05;
constexpr double removeTerm = 0.05;
/// Some changes only pay in pairs, such as a numerator and its denominator.
constexpr double twoAtOnce = 0.25;
constexpr double freeTheExponents = 0.7;
constexpr double freeABracketsExponent = 0.5;
constexpr double offerTermEveryInput = 0.7;

// A product of powers.
constexpr double inputAlreadyInUse = 0.6;
constexpr double productAlreadyInUse = 0.25;
constexpr double productInUseGetsWholePowers = 0.85;
constexpr double productInUseKeepsItsSize = 0.3;
constexpr double firstPowerPositive = 0.6;
constexpr double offerProductEveryInput = 0.6;

// The argument of a sine or cosine.
constexpr double angleOfOneInput = 0.4;
constexpr double plainRate = 0.6;
constexpr double differenceOfAngles = 0.2;
constexpr double angleSuitsResiduals = 0.5;
constexpr double phase = 0.2;
constexpr double squaredWaveIsSlower = 0.5;
constexpr double sineIsOverItsAngle = 0.2;

// Other factors.
constexpr double factorIsPlain = 0.1;
constexpr double gaussian = 0.15;
constexpr double differenceOfInputs = 0.7;
constexpr double differenceSubtracts = 0.7;
constexpr double binomialIsDifference = 0.15;
constexpr double binomialOfExponential = 0.15;
constexpr double exponentialsWeightIsFree = 0.3;
constexpr double exponentialsAreHyperbolic = 0.2;
constexpr double binomialOfWave = 0.15;
constexpr double binomialCrossesZero = 0.15;
constexpr double binomialFalls = 0.5;
constexpr double binomialRisesGently = 0.5;
constexpr double exponentIsFree = 0.5;
constexpr double commonFunction = 0.75;
constexpr double absOfDifference = 0.5;
constexpr double logWithOffset = 0.35;
constexpr double functionReplacesPowers = 0.5;

// A new term. Its four kinds add up to 1.
constexpr double siblingWithOtherPowers = 0.2;
constexpr double siblingWithAnotherFactor = 0.25;
constexpr double freshProduct = 0.43;
constexpr double constantTerm = 0.12;
constexpr double siblingWithInputsSwapped = 0.15;
constexpr double termContinuesASeries = 0.15;
constexpr double seriesIsOfHarmonics = 0.4;
constexpr double seriesTurnsToCosine = 0.5;
constexpr double termIsDifference = 0.08;
constexpr double siblingDropsFactors = 0.5;
constexpr double termHasPowers = 0.85;
constexpr double termHasFactor = 0.25;
constexpr double termsFactorIsFunction = 0.75;
constexpr double termsBracketIsDifference = 0.5;
constexpr double termHasWave = 0.3;
constexpr double waveReplacesPowers = 0.5;

// Wrapping, replacing and adjusting.
constexpr double wrapInBrackets = 0.3;
constexpr double bracketsGainBinomial = 0.7;
constexpr double replacementTakesSimilarFactors = 0.6;
constexpr double replacementKeepsArgument = 0.7;
constexpr double replacementIsBinomial = 0.6;
constexpr double replacementIsPlain = 0.5;
constexpr double replacementIsTwoFactors = 0.15;
constexpr double removedFactorIsReplaced = 0.7;
constexpr double adjustAFactor = 0.5;
constexpr double adjustItsExponent = 0.5;
constexpr double dropItsFunction = 0.5;

} // namespace vitrine::odds
