# The handout:
#   Ask for the size of a loan, the yearly interest in percent and the monthly payment, in any
#   order. Each month, a twelfth of the yearly interest is added to the debt, and then the payment
#   is made; the last one may be smaller. Print how many payments it takes, and the total interest,
#   to the nearest whole number or closer. You may assume that the loan gets paid off.
format: 1
title: Paying off a loan
tasks:
  loan:
    language: python
    source: loan.py
    questions:
      size: {range: 2000..20000, words: [loan, borrow, debt, principal, owe, lån, skuld]}
      rate: {range: 1..15, words: [interest, percent, yearly, annual, ränta, årsränta, procent]}
      payment: {range: 400..950, words: [pay, month, instal, betal, månad, amorter]}
    answers:
      months: {words: [payments, månad, betalningar]}
      # Half a unit for rounding, and a little more for those who round each month to cents.
      interest: {tolerance: 0.6, words: [ränt]}
    examples:
      - {size: 1000, rate: 12, payment: 100, months: 11, interest: 58.98}
      - {size: 9000, rate: 7, payment: 250, months: 41, interest: 1132.00}
      - {size: 1200, rate: 0, payment: 150, months: 8, interest: 0}
    checks:
      months:
        title: The number of payments
        hint: Add the month's interest before you pay, and count the last, smaller payment too.
        expect: {computes: months}
      interest:
        title: The total interest
        hint: Sum what is added to the debt each month. The last payment may be smaller.
        expect: {computes: interest}
