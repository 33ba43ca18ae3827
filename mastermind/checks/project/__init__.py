"""Examine a whole project, whatever its design. Start at examine.py, which takes three steps, once each.

Observe (observe.py). Run the program, and keep what it did.
    scripts       the ways to run the cells so that a game starts
    find_game     which script, which answers to its menus, and which variable is the secret
    trial         how well one such way in works
    debug_secret  change a secret that is written in the program
    playing       play one game, with a chosen secret
    short_games   one game for each of many secret/guess pairs
    readers       the ways to get greens and yellows from what a program prints or returns
    find_reader   which of those ways fits this program
    find_scorer   which function works out the colours
    every_pair    that function's answers to all 1,000,000 pairs

Judge (judge.py). Decide each fact from what was kept. No student's code runs.
    judge_colours, judge_play, judge_table, judge_functions   the facts
    mistakes, wrong_scorers                                   the name of what went wrong

Word (../messages). Put the verdict into sentences.

schemes.py then turns the facts that do not hold into a mark. The types that pass between the steps are in pairs.py,
reading.py, scorer.py, answers.py and verdict.py.
"""
