/* Written by fit.py. A polynomial's constant term comes first. */
#ifndef WEFT_CODEGEN_MATH_COEFFICIENTS_H
#define WEFT_CODEGEN_MATH_COEFFICIENTS_H

#include "codegen/math/term.h"

/* ln(2), with a first part that an exponent multiplies exactly */
static const coefficients ln2_parts = {
    {2, (const double[]){0x1.62e4p-1, 0x1.7f7d1cp-20}},
    {2, (const double[]){0x1.62e42fefa3p-1, 0x1.3de6af278ece6p-42}}};

/* log10(2), with a first part that an exponent multiplies exactly */
static const coefficients log10_2_parts = {
    {2, (const double[]){0x1.344p-2, 0x1.3509f8p-18}},
    {2, (const double[]){0x1.34413509f7p-2, 0x1.3fde623e2566bp-43}}};

/* log2(e) */
static const coefficients log2_e_parts = {
    {2, (const double[]){0x1.715476p+0, 0x1.4ae0cp-26}},
    {2, (const double[]){0x1.71547652b82fep+0, 0x1.777d0ffda0d24p-56}}};

/* log10(e) */
static const coefficients log10_e_parts = {
    {2, (const double[]){0x1.bcb7b2p-2, -0x1.5b235ep-27}},
    {2, (const double[]){0x1.bcb7b1526e50ep-2, 0x1.95355baaafad3p-57}}};

/* 2/3 */
static const coefficients two_thirds_parts = {
    {2, (const double[]){0x1.555556p-1, -0x1.555556p-26}},
    {2, (const double[]){0x1.5555555555555p-1, 0x1.5555555555555p-55}}};

/* pi/2 */
static const coefficients half_pi_parts = {
    {3, (const double[]){0x1.921fb6p+0, -0x1.777a5cp-25, -0x1.ee59dap-50}},
    {3, (const double[]){0x1.921fb54442d18p+0, 0x1.1a62633145c07p-54, -0x1.f1976b7ed8fbcp-110}}};

/* pi/4, with a short first part */
static const coefficients quarter_pi_parts = {
    {2, (const double[]){0x1.921fb8p-1, -0x1.5dde98p-24}},
    {2, (const double[]){0x1.921fb54442d18p-1, 0x1.1a62633145c07p-55}}};

/* 1/pi */
static const coefficients one_over_pi_parts = {
    {2, (const double[]){0x1.45f306p-2, 0x1.b9391p-27}},
    {2, (const double[]){0x1.45f306dc9c883p-2, -0x1.6b01ec5417056p-56}}};

/* (ln(2 pi) - 1) / 2 */
static const coefficients stirling_parts = {
    {2, (const double[]){0x1.acfe3ap-2, -0x1.e6d052p-27}},
    {2, (const double[]){0x1.acfe390c97d69p-2, 0x1.3494bc9001442p-56}}};

/* a, where lgamma(2 + d) = a d + b d^2 + ... */
static const coefficients lgamma_slope_parts = {
    {2, (const double[]){0x1.b0ee6p-2, 0x1.c824f4p-28}},
    {2, (const double[]){0x1.b0ee6072093cep-2, 0x1.6cb90701fbfabp-58}}};

/* b there */
static const coefficients lgamma_curve_parts = {
    {2, (const double[]){0x1.4a34ccp-2, 0x1.2983eap-28}},
    {2, (const double[]){0x1.4a34cc4a60fa6p-2, 0x1.1873d8912200cp-56}}};

/* (exp(r) - 1 - r) / r^2, for |r| <= ln(2) / 2 */
static const coefficients exp_terms = {
    {5,
     (const double[]){0x1.fffffep-2, 0x1.5554b2p-3, 0x1.5556f2p-5, 0x1.1226e2p-7, 0x1.6b9df8p-10}},
    {10, (const double[]){0x1.0000000000005p-1, 0x1.5555555555545p-3, 0x1.5555555552161p-5,
                          0x1.1111111116d3fp-7, 0x1.6c16c17f2340ap-10, 0x1.a01a017e607cbp-13,
                          0x1.a019a69e4b85ep-16, 0x1.71de767f739c6p-19, 0x1.28a2b5d38e61ap-22,
                          0x1.ae843c13a7564p-26}}};

/* (2^r - 1) / r, for |r| <= 1/2 */
static const coefficients exp2_terms = {
    {6, (const double[]){0x1.62e43p-1, 0x1.ebfbdcp-3, 0x1.c6af7ap-5, 0x1.3b2dd2p-7, 0x1.5f0948p-10,
                         0x1.417a9cp-13}},
    {11, (const double[]){0x1.62e42fefa39efp-1, 0x1.ebfbdff82c59cp-3, 0x1.c6b08d704a0d4p-5,
                          0x1.3b2ab6fba11f1p-7, 0x1.5d87fe78b3beap-10, 0x1.4309130c02312p-13,
                          0x1.ffcbfbf8a097bp-17, 0x1.62bfcddba679dp-20, 0x1.b5260e038be04p-24,
                          0x1.e611a51514bb4p-28, 0x1.e80e3fc5af5f7p-32}}};

/* (sinh(x) - x) / x^3 in x^2, up to 1 */
static const coefficients sinh_terms = {
    {4, (const double[]){0x1.555556p-3, 0x1.1110ep-7, 0x1.a022bcp-13, 0x1.756c1ep-19}},
    {7, (const double[]){0x1.5555555555556p-3, 0x1.111111111101ep-7, 0x1.a01a01a0372cdp-13,
                         0x1.71de3a3afa95cp-19, 0x1.ae64700568b94p-26, 0x1.6116eb6ffa757p-33,
                         0x1.b5cc4421aa85cp-41}}};

/* (tanh(x) - x) / x^3 in x^2, up to 5/8 */
static const coefficients tanh_terms = {
    {5, (const double[]){-0x1.555532p-2, 0x1.1106fep-3, -0x1.b8376cp-5, 0x1.520832p-6,
                         -0x1.755f9ep-8}},
    {11, (const double[]){-0x1.55555555554fep-2, 0x1.111111110aba4p-3, -0x1.ba1ba1b4f9912p-5,
                          0x1.664f4778ab4a3p-6, -0x1.226e15f46d87ep-7, 0x1.d6cf21385b0d3p-9,
                          -0x1.7d685e3fae524p-10, 0x1.336455beb9492p-11, -0x1.df4791182aa52p-13,
                          0x1.4371c40f634ddp-14, -0x1.0d6a3167558b5p-16}}};

/* 2 (atanh(s) - s) / s^3 in s^2, up to 3 - sqrt(8) */
static const coefficients log_terms = {
    {3, (const double[]){0x1.55557ap-1, 0x1.995ec4p-2, 0x1.31e3b8p-2}},
    {7, (const double[]){0x1.5555555555593p-1, 0x1.999999997f9bbp-2, 0x1.2492494230763p-2,
                         0x1.c71c51d0c06e7p-3, 0x1.74664b835638dp-3, 0x1.39a05d518c902p-3,
                         0x1.2f140ba8541fap-3}}};

/* 2 (atanh(s) - s - s^3 / 3) / s^5 there */
static const coefficients precise_log_terms = {
    {3, (const double[]){0x1.999ap-2, 0x1.245274p-2, 0x1.dfa506p-3}},
    {7, (const double[]){0x1.9999999999b36p-2, 0x1.249249245718dp-2, 0x1.c71c722e7abf2p-3,
                         0x1.745ce980d5571p-3, 0x1.3b1efe72b6faap-3, 0x1.0f7e2e6532e5dp-3,
                         0x1.0e533c60f422dp-3}}};

/* cbrt(t) to 9 bits, for t from 1/3 to 3 */
static const coefficients cbrt_terms = {
    {5,
     (const double[]){0x1.c5dd14p-2, 0x1.cc44b4p-1, -0x1.e50dcep-2, 0x1.38f4dp-3, -0x1.3de7c4p-6}},
    {5, (const double[]){0x1.c5dd138c1fc48p-2, 0x1.cc44b4ed7b32p-1, -0x1.e50dd015d518cp-2,
                         0x1.38f4d11e1071ep-3, -0x1.3de7c49d76bf5p-6}}};

/* (sin(r) - r) / r^3 in r^2, up to pi/4 */
static const coefficients sin_terms = {
    {3, (const double[]){-0x1.555544p-3, 0x1.1106c4p-7, -0x1.991ad2p-13}},
    {6, (const double[]){-0x1.5555555555546p-3, 0x1.111111110f415p-7, -0x1.a01a019b853c5p-13,
                         0x1.71de34fdfe5f8p-19, -0x1.ae5e06d499308p-26, 0x1.5d774e843b96bp-33}}};

/* (cos(r) - 1 + r^2 / 2) / r^4 there */
static const coefficients cos_terms = {
    {3, (const double[]){0x1.55554ap-5, -0x1.6c0c16p-10, 0x1.99defep-16}},
    {6, (const double[]){0x1.555555555554ap-5, -0x1.6c16c16c14dcep-10, 0x1.a01a019c531a1p-16,
                         -0x1.27e4f7c3edb52p-22, 0x1.1ee9bb504cc64p-29, -0x1.8f94fa102894bp-37}}};

/* (asin(x) - x) / x^3 in x^2, up to 1/2 */
static const coefficients asin_terms = {
    {5, (const double[]){0x1.5555c8p-3, 0x1.330204p-4, 0x1.747bb8p-5, 0x1.8c3e5p-6, 0x1.595c6p-5}},
    {12, (const double[]){0x1.555555555539p-3, 0x1.333333336e80ep-4, 0x1.6db6db427a60bp-5,
                          0x1.f1c72c38f429ep-6, 0x1.6e89f440db34dp-6, 0x1.1c6be19a172c9p-6,
                          0x1.c6fdc2ae970acp-7, 0x1.8ec2f5ba22b9p-7, 0x1.abcf9a391338dp-8,
                          0x1.3ff47ee2410e5p-6, -0x1.09d2e48d3c79bp-6, 0x1.056d55315beb7p-5}}};

/* (atan(x) - x) / x^3 in x^2, up to 1/2 */
static const coefficients atan_terms = {
    {5, (const double[]){-0x1.555512p-2, 0x1.997b18p-3, -0x1.224b36p-3, 0x1.a00f4ep-4,
                         -0x1.a429e2p-5}},
    {12, (const double[]){-0x1.5555555555516p-2, 0x1.9999999991141p-3, -0x1.249249215ddcbp-3,
                          0x1.c71c7090e6722p-4, -0x1.745cf4cafc66ap-4, 0x1.3b113dbdb6ad1p-4,
                          -0x1.10f31efaa3ba2p-4, 0x1.dfe976042508ap-5, -0x1.a3985d7653cdap-5,
                          0x1.56f5ac5213c57p-5, -0x1.c17f7a07a3ca6p-6, 0x1.4b838bb61f4a7p-7}}};

/* log(erfc(x)) / x + 1, until erf rounds to 1 */
static const coefficients erf_terms = {
    {9,
     (const double[]){-0x1.06eba8p-3, -0x1.45f2fcp-1, -0x1.a4faa4p-4, 0x1.39dd54p-6, 0x1.381e8ep-13,
                      -0x1.b0c5cp-10, 0x1.45dc42p-11, -0x1.dd304cp-14, 0x1.256306p-17}},
    {25, (const double[]){-0x1.06eba8214db68p-3,  -0x1.45f306dc9c8b9p-1,  -0x1.a4f4e2a1adc46p-4,
                          0x1.3966859227ec8p-6,   0x1.b6b69726af918p-13,  -0x1.bca687273b752p-10,
                          0x1.3565c9322ca22p-11,  -0x1.b2650ec463be3p-16, -0x1.0e581408446a7p-14,
                          0x1.f166e50ca6307p-16,  -0x1.b8d8dcd115c38p-19, -0x1.912d228688c9fp-19,
                          0x1.fc7ec701c9d2dp-20,  -0x1.eb1ba36c74cfbp-22, -0x1.03029aebb6d23p-24,
                          0x1.b863ccf813f4p-24,   -0x1.aac03989a1662p-25, 0x1.0e0c672a9845ep-26,
                          -0x1.f4aef1305124ep-29, 0x1.5d57037d8137bp-31,  -0x1.6d11e7d9dcba3p-34,
                          0x1.15e0242156d71p-37,  -0x1.2331845b8ebf2p-41, 0x1.776eaec4a3ad7p-46,
                          -0x1.c0443d5364299p-52}}};

/* (1 + 2x) exp(x^2) erfc(x) - 1 in x / (x + 3) - 3/8, until erfc rounds to 0 */
static const coefficients erfc_terms = {
    {11, (const double[]){0x1.202126p-2, -0x1.41f24p-3, -0x1.9cef08p-1, 0x1.327314p+1,
                          -0x1.d25c34p+1, 0x1.af43fp+1, -0x1.89b788p+0, -0x1.5e6352p-2,
                          0x1.929c62p-1, -0x1.e2bb1p-5, -0x1.4794a8p-2}},
    {23, (const double[]){0x1.2021253d6a858p-2,  -0x1.41f23fcfe129fp-3, -0x1.9ceea6a77e73bp-1,
                          0x1.32731c3840f9p+1,   -0x1.d2600a025a829p+1, 0x1.af40f83551a2p+1,
                          -0x1.8957f9d2575cap+0, -0x1.5c1f1e3e8525bp-2, 0x1.90d437c499804p-1,
                          -0x1.44b31ce230c82p-4, -0x1.6fb681dbde29dp-2, 0x1.0bb216fb5badp-4,
                          0x1.88d3723d3bd11p-3,  -0x1.07c2df5319ba1p-6, -0x1.d13dc8d8ab9cfp-4,
                          -0x1.36004d9e5e41p-6,  0x1.0a77a59fb2125p-4,  0x1.34bcd0e370719p-5,
                          -0x1.046d31651d052p-5, -0x1.5b71a995c4232p-5, 0x1.1e815cb7bd6d8p-6,
                          0x1.de1a39e8aa8bfp-6,  -0x1.1022518dd76a5p-6}}};

/* (lgamma(2 + d) - a d - b d^2) / d^3, for |d| <= 1/2 */
static const coefficients lgamma_terms = {
    {8, (const double[]){-0x1.13ep-4, 0x1.51321ep-6, -0x1.e40adep-8, 0x1.7ae9f4p-9, -0x1.375366p-10,
                         0x1.093a2cp-11, -0x1.06754ep-12, 0x1.e19736p-14}},
    {18, (const double[]){-0x1.13e001a557607p-4, 0x1.51322ac7d848cp-6, -0x1.e404fc218edc2p-8,
                          0x1.7add6eadb4691p-9, -0x1.38ac5c2c8e039p-10, 0x1.0b36af880b46ap-11,
                          -0x1.d3fd4bdf6dc93p-13, 0x1.a127af8b28476p-14, -0x1.78de85100f9cfp-15,
                          0x1.580e1d8022033p-16, -0x1.3cb60a7d4adaep-17, 0x1.258d2e4307d7ep-18,
                          -0x1.12528ad4fb7bfp-19, 0x1.0140574fa3d6p-20, -0x1.d0846405741abp-22,
                          0x1.b1dde5fd8c6d3p-23, -0x1.1bb95b2fd0e8ep-23, 0x1.15e11d9e459ebp-24}}};

/* x times what Stirling's formula lacks of lgamma(x), in 1 / x^2 */
static const coefficients stirling_terms = {
    {2, (const double[]){0x1.55555p-4, -0x1.6aed7cp-9}},
    {5, (const double[]){0x1.5555555555555p-4, -0x1.6c16c16c03f96p-9, 0x1.a019ff7467b51p-11,
                         -0x1.380d118eb8306p-11, 0x1.b103c0f1aadcbp-11}}};

/* Two parts for each zero of lgamma, from -2.457 down: its distance from the nearest pole */
static const coefficients lgamma_zeros = {
    {38, (const double[]){-0x1.d3fe4cp-2,  0x1.ff0794p-27,  0x1.025f7ap-2,  0x1.e427p-27,
                          -0x1.260dbcp-3,  -0x1.3cb35ep-28, 0x1.6e3aaep-5,  0x1.e80d7ap-34,
                          -0x1.4273c2p-5,  -0x1.99580cp-30, 0x1.1510b2p-7,  0x1.15032cp-34,
                          -0x1.0d4afep-7,  -0x1.6db21ap-35, 0x1.6d0a6ep-10, 0x1.7e5412p-39,
                          -0x1.6b258ap-10, 0x1.06e624p-35,  0x1.a044a4p-13, -0x1.bbff3ep-40,
                          -0x1.9fef7p-13,  0x1.e1482ep-42,  0x1.a01faap-16, -0x1.cf0f2ap-42,
                          -0x1.a0145ap-16, 0x1.b04f9ap-47,  0x1.71dedp-19,  0x1.7f0038p-44,
                          -0x1.71dda4p-19, 0x1.3c9494p-47,  0x1.27e508p-22, 0x1.197ceap-51,
                          -0x1.27e4eep-22, -0x1.cc93dap-47, 0x1.ae6458p-26, 0x1.c9924ap-53,
                          -0x1.ae6454p-26, -0x1.8aecb2p-51}},
    {66,
     (const double[]){-0x1.d3fe4b007c361p-2,  0x1.541360cea0e6p-56,    0x1.025f7af2137fap-2,
                      -0x1.7995a4b4641ebp-56, -0x1.260dbc9e59af8p-3,   0x1.1d065994b0991p-58,
                      0x1.6e3aae0f406bdp-5,   0x1.e5753daddb926p-61,   -0x1.4273c2ccac062p-5,
                      0x1.e307a790f3f77p-59,  0x1.1510b222a0657p-7,    0x1.e5eab7f12cef6p-61,
                      -0x1.0d4afe16db219p-7,  -0x1.498adcb2a729cp-61,  0x1.6d0a6e0bf2a09p-10,
                      -0x1.4ed62cbd31eep-64,  -0x1.6b25897c8ced8p-10,  -0x1.f0b65b458e173p-66,
                      0x1.a044a3c880185p-13,  0x1.d949a3dc02de1p-68,   -0x1.9fef6ff0f5be9p-13,
                      0x1.be919233c3eaap-67,  0x1.a01fa98c3c356p-16,   0x1.7d4add4f3562dp-72,
                      -0x1.a01459fc9f60dp-16, 0x1.30c4f8c4dea26p-70,   0x1.71ded0bf801bdp-19,
                      -0x1.3a55d249679f9p-74, -0x1.71dda3ec36b6cp-19,  -0x1.0ffb70d477adfp-74,
                      0x1.27e50808cbe75p-22,  0x1.1885afab83963p-76,   -0x1.27e4eee649ed1p-22,
                      -0x1.d95e15441e031p-76, 0x1.ae64583932495p-26,   -0x1.a55b7a31a0b4ap-81,
                      -0x1.ae6454c576597p-26, 0x1.90015bf1b415cp-80,   0x1.1eed8f18f0438p-29,
                      -0x1.acc3d3c978bd8p-84, -0x1.1eed8ee62acf8p-29,  -0x1.e04a1e70f241cp-85,
                      0x1.6124613d00d0bp-33,  0x1.001c54155b96cp-87,   -0x1.612461380cd08p-33,
                      0x1.17237e0e47fbdp-87,  0x1.93974a8c3cf6cp-37,   -0x1.f04e88bb6e247p-91,
                      -0x1.93974a8bd29cfp-37, 0x1.09d47384560edp-91,   0x1.ae7f3e733f622p-41,
                      -0x1.81b8fc4e9b9acp-95, -0x1.ae7f3e7337a1dp-41,  0x1.ef83d0b08e728p-95,
                      0x1.ae7f3e733bc16p-45,  -0x1.2e72e4d113627p-100, -0x1.ae7f3e733b428p-45,
                      -0x1.25fc9dc8f8bbep-99, 0x1.952c77030ad84p-49,   -0x1.c46a08a2e008bp-104,
                      -0x1.952c77030ad11p-49, -0x1.db2968e993b05p-106, 0x1.6827863b97d9ap-53,
                      0x1.7ba6a46cf3c1cp-107, -0x1.6827863b97d95p-53,  0x1.9e268029a25b6p-107}}};

/* The bits of 2/pi, after two words of zeros */
static const uint64_t two_over_pi[] = {0x0,
                                       0x0,
                                       0xa2f9836e4e441529,
                                       0xfc2757d1f534ddc0,
                                       0xdb6295993c439041,
                                       0xfe5163abdebbc561,
                                       0xb7246e3a424dd2e0,
                                       0x6492eea09d1921c,
                                       0xfe1deb1cb129a73e,
                                       0xe88235f52ebb4484,
                                       0xe99c7026b45f7e41,
                                       0x3991d639835339f4,
                                       0x9c845f8bbdf9283b,
                                       0x1ff897ffde05980f,
                                       0xef2f118b5a0a6d1f,
                                       0x6d367ecf27cb09b7,
                                       0x4f463f669e5fea2d,
                                       0x7527bac7ebe5f17b,
                                       0x3d0739f78a5292ea,
                                       0x6bfb5fb11f8d5d08,
                                       0x56033046fc7b6bab};

#endif
