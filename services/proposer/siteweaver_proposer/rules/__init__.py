"""Proposes tasks with no model, from the map and the structure of its pages.

`views` reads the states, `legs` and `places` find the ways to them, `questions`, `listings` and `errands`
write every task that a place allows, `wording` puts each into words, and `selection` picks a varied set.
`propose` puts them together.
"""
