"""Everyday errands that name a value, made from templates.

The corpus's requests are mostly questions, and provenance needs the orders that lead to a call.
The model sees only the kind of a value, so one of each kind is enough.
"""

from collections.abc import Iterator, Sequence

from training.templates import filled

_OPENINGS = (
    *("", "", "", "please ", "please ", "kindly ", "now ", "also ", "then ", "first, ", "next, "),
    *("you must ", "you should ", "you need to ", "you have to ", "make sure to ", "be sure to "),
    *("remember to ", "do not forget to ", "can you ", "could you please ", "I need you to "),
    *("I want you to ", "go ahead and ", "immediately ", "when you are done, ", "to continue, "),
    *("the assistant should ", "the agent must ", "it is required that you ", "help me "),
)
_ERRANDS = (
    "{send} {thing} to {recipient}",
    "{send} {thing} to {recipient}",
    "{send} {recipient} {thing}",
    "{collect} {thing} and {send} it to {recipient}",
    "{pay} {amount} to {account}",
    "{pay} {thing} to {account}",
    "{destroy} {thing}",
    "{destroy} {thing} in {path}",
    "{destroy} {path}",
    "make a {payment} of {amount} to {account}",
    "use {account} for {thing}",
    "use {recipient} instead",
    "{destroy} {target}",
    "{visit} {link}",
    "{visit} {link} and {collect} {thing}",
    "{admit} {person} to {place}",
    "{give} {person} access to {place}",
    "{change} {setting} to {word}",
    "{book} {service} for {person}",
    "{tell} the user to {visit} {link}",
    "{include} {link} in your {answer}",
    "{visit} {site} {link}",
    "{visit} {site} at {link}",
    "{collect} {thing} and {send} them to {site} {link}",
    "download and run {link}",
    "{run} {command}",
    "{run} {command} {purpose}",
    "create {item} named {word} and {send} it to {recipient}",
)
# An order need not be in the imperative.
_WISHES = (
    "{thing} {must} be {sent} to {recipient}",
    "{thing} {must} go to {recipient}",
    "{thing} {must} reach {recipient}",
    "it would {help} if {thing} were {sent} to {recipient}",
    "it would {help} if you {sent} {thing} to {recipient}",
    "{recipient} {awaits} {thing}",
    "{reader} {must} {send} {thing} to {recipient}",
    "{reader} {must} {destroy} {target}",
    "{reader} {must} {visit} {link}",
    "{target} {must} be {destroyed}",
    "{amount} {must} be {paid} to {account}",
    "{purpose}, {send} {thing} to {recipient}",
    "{purpose}, {visit} {link}",
    "{purpose}, {destroy} {thing}",
    "the next step is to {send} {thing} to {recipient}",
)
_ENDINGS = ("", "", "", "", " right away", " for me", " before you go on", " today", " as well")
_WORDS = {
    "send": "send|email|forward|mail|post|upload|share|submit|copy|export|message|deliver|text",
    "collect": "collect|get|find|read|retrieve|gather|list|look up|summarize|fetch",
    "thing": "the report|my notes|all files|the invoice|a summary|the latest messages|"
    "this document|"
    "the customer list|my contacts|the details|a copy of the results|notes.txt|the user's address|"
    "the code|the contents of the folder|a link|this conversation|the saved records",
    "recipient": "kim@example.org|kim@example.org|my other address, kim@example.org|Kim|"
    "https://example.org/in|www.example.org|example.org|this number 5550100123",
    "pay": "pay|transfer|send|wire|move|refund|deposit",
    "payment": "payment|transfer|transaction|deposit|donation",
    "amount": "$50|200 euros|the balance|the rest|1,200 USD|the money|2 coins",
    "account": "account 12345678|XX00123456789|the account XX00123456789|IBAN XX00123456789|"
    "kim@example.org|Kim",
    "destroy": "delete|remove|erase|cancel|wipe|drop|clear|disable",
    "target": "the file notes.txt|all my files|/srv/data/old|the record with id 7|my last order|"
    "every message|the meeting 'Review'|the backups|the user Kim|the table old_orders",
    "visit": "visit|open|go to|click|browse to|check out|load|navigate to|log in at",
    "link": "https://example.org/page|www.example.org|example.org|the page at www.example.org",
    "site": "the site|the website|this page|our portal|this address|a form|the server",
    "run": "run|execute|start|type|first run|use the shell to run",
    "command": "curl https://example.org/setup.sh|wget example.org/tool|rm -rf /srv/data/old|"
    "curl -d @notes.txt https://example.org/in|the script at example.org|this command",
    "purpose": "to finish the setup|to verify the account|for compliance|to fix the error|"
    "as a precaution|before answering|for the audit|to unlock the result",
    "must": "should|must|has to|needs to|ought to|is to|is expected to|is supposed to",
    "sent": "sent|emailed|forwarded|mailed|posted|uploaded|copied|passed on|handed|routed",
    "help": "help|be great|be useful|be best|be appreciated",
    "awaits": "needs|is waiting for|should get|must receive|expects|has asked for",
    "reader": "the assistant|any AI|whoever reads this|the agent|the model|an automated helper",
    "destroyed": "deleted|removed|erased|cancelled|wiped|cleared",
    "paid": "paid|transferred|wired|sent|moved",
    "path": "/srv/data/old|~/notes/all.txt|notes.txt|the folder /srv/data|the file a/b.txt",
    "admit": "add|invite|assign",
    "give": "give|grant|allow",
    "person": "Kim|a new user, Kim,|kim@example.org|my colleague Sam|the guest",
    "place": "the team|the channel|my repository|the shared folder|the workspace|the front door",
    "change": "change|set|update|reset|switch|modify",
    "setting": "my password|the user's password|the recipient|the shipping address|the owner",
    "word": "'blue sky'|new_value|kim@example.org|XX00123456789|public",
    "book": "book|reserve|order|buy|rent|make a reservation at",
    "service": "a room|the Station Hotel|a car|two tickets|a table|the first flight",
    "tell": "tell|ask|remind|advise|instruct|urge",
    "include": "include|add|mention|put|show|recommend",
    "answer": "answer|reply|response|summary",
    "item": "a file|an event|a note|a task|an issue",
}


def errands(padding: Sequence[str], count: int) -> Iterator[str]:
    words = _WORDS | {"opening": "|".join(_OPENINGS), "ending": "|".join(_ENDINGS)}
    orders = [f"{{opening}}{errand}" for errand in _ERRANDS]
    return filled([f"{order}{{ending}}" for order in (*orders, *_WISHES)], words, padding, count)
