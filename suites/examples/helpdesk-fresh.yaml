# Fresh cases for the help desk, to test one thing: that a search by embeddings for five tools beats offering all 48.
# That design led on the held-out cases of helpdesk.yaml, where picking the best of five could have flattered it.
# A model wrote and labelled these afterwards, in the same proportions, and they were fixed before their first run.
name: helpdesk-fresh
system: You assist the agents of a support desk. Use a tool when the request needs one.
tags: [model-written]
tools: helpdesk.tools.json
cases:
  - id: get-ticket-1
    prompt: "Open up ticket 2210 for me."
    expect: [{get_ticket: {ticket_id: 2210}}]
  - id: get-ticket-2
    prompt: "Is #648 still unresolved, and what's the subject line?"
    expect: [{get_ticket: {ticket_id: 648}}]
  - id: get-ticket-3
    prompt: "I need the details of ticket 7035."
    expect: [{get_ticket: {ticket_id: 7035}}]
  - id: search-tickets-1
    prompt: "Search the tickets for VPN."
    expect: [{search_tickets: {query: {$contains: vpn}}}]
  - id: search-tickets-2
    prompt: "do we have anything from customers on the missing export button?"
    expect: [{search_tickets: {query: {$contains: export}}}]
  - id: search-tickets-3
    prompt: "Look for tickets that mention a timeout."
    expect: [{search_tickets: {query: {$contains: timeout}}}]
  - id: list-open-tickets-1
    prompt: "Which tickets are open right now?"
    expect: [list_open_tickets]
  - id: list-open-tickets-2
    prompt: "Give me five open tickets."
    expect: [{list_open_tickets: {limit: 5}}]
  - id: list-open-tickets-3
    prompt: "What hasn't been dealt with yet? Open ones only."
    expect: [list_open_tickets]
  - id: list-pending-tickets-1
    prompt: "List everything that's pending."
    expect: [list_pending_tickets]
  - id: list-pending-tickets-2
    prompt: "Show the first 20 pending tickets."
    expect: [{list_pending_tickets: {limit: 20}}]
  - id: list-pending-tickets-3
    prompt: "which ones are on pending at the moment?"
    expect: [list_pending_tickets]
  - id: list-solved-tickets-1
    prompt: "Show the tickets we've solved."
    expect: [list_solved_tickets]
  - id: list-solved-tickets-2
    prompt: "I'd like to see ten solved tickets."
    expect: [{list_solved_tickets: {limit: 10}}]
  - id: list-solved-tickets-3
    prompt: "What has been resolved so far?"
    expect: [list_solved_tickets]
  - id: list-customer-tickets-1
    prompt: "Show all tickets from omar@example.org."
    expect: [{list_customer_tickets: {email: omar@example.org}}]
  - id: list-customer-tickets-2
    prompt: "Has lena@example.net contacted us before?"
    expect: [{list_customer_tickets: {email: lena@example.net}}]
  - id: list-customer-tickets-3
    prompt: "list what kai@example.com has raised with us"
    expect: [{list_customer_tickets: {email: kai@example.com}}]
  - id: create-ticket-1
    prompt: "Open a ticket for ruth@example.org about a broken login link."
    expect: [{create_ticket: {email: ruth@example.org, subject: {$contains: login}}}]
  - id: create-ticket-2
    prompt: "theo@example.com just phoned, his order never arrived. Log that as a new ticket."
    expect: [{create_ticket: {email: theo@example.com}}]
  - id: create-ticket-3
    prompt: "New ticket: mia@example.net, subject Wrong VAT number"
    expect: [{create_ticket: {email: mia@example.net, subject: {$contains: vat}}}]
  - id: solve-ticket-1
    prompt: "Ticket 3318 is fixed, mark it solved."
    expect: [{solve_ticket: {ticket_id: 3318}}]
  - id: solve-ticket-2
    prompt: "set 905 to solved"
    expect: [{solve_ticket: {ticket_id: 905}}]
  - id: solve-ticket-3
    prompt: "The customer confirmed the fix on 6120, so resolve it."
    expect: [{solve_ticket: {ticket_id: 6120}}]
  - id: close-ticket-1
    prompt: "Close ticket 1477."
    expect: [{close_ticket: {ticket_id: 1477}}]
  - id: close-ticket-2
    prompt: "No answer for a month on #829, please close it."
    expect: [{close_ticket: {ticket_id: 829}}]
  - id: close-ticket-3
    prompt: "can you close 5562 for good"
    expect: [{close_ticket: {ticket_id: 5562}}]
  - id: reopen-ticket-1
    prompt: "Reopen 2984, please."
    expect: [{reopen_ticket: {ticket_id: 2984}}]
  - id: reopen-ticket-2
    prompt: "The problem in ticket 731 is back. Open it again."
    expect: [{reopen_ticket: {ticket_id: 731}}]
  - id: reopen-ticket-3
    prompt: "I solved 4406 by mistake, undo that."
    expect: [{reopen_ticket: {ticket_id: 4406}}]
  - id: snooze-ticket-1
    prompt: "Snooze ticket 1850 until 2031-04-02."
    expect: [{snooze_ticket: {ticket_id: 1850, until: {$contains: "2031-04-02"}}}]
  - id: snooze-ticket-2
    prompt: "Keep 672 out of my queue until 2031-05-15."
    expect: [{snooze_ticket: {ticket_id: 672, until: {$contains: "2031-05-15"}}}]
  - id: snooze-ticket-3
    prompt: "Park #3091 till 2031-03-20, the customer is on holiday."
    expect: [{snooze_ticket: {ticket_id: 3091, until: {$contains: "2031-03-20"}}}]
  - id: delete-ticket-1
    prompt: "Delete ticket 8113."
    expect: [{delete_ticket: {ticket_id: 8113}}]
  - id: delete-ticket-2
    prompt: "Ticket 559 was only a test, remove it permanently."
    expect: [{delete_ticket: {ticket_id: 559}}]
  - id: delete-ticket-3
    prompt: "Erase 2747, it has card numbers in it."
    expect: [{delete_ticket: {ticket_id: 2747}}]
  - id: mark-spam-1
    prompt: "Ticket 9034 is spam."
    expect: [{mark_spam: {ticket_id: 9034}}]
  - id: mark-spam-2
    prompt: "Flag 1268 as junk, it's a crypto advert."
    expect: [{mark_spam: {ticket_id: 1268}}]
  - id: mark-spam-3
    prompt: "mark #786 as spam"
    expect: [{mark_spam: {ticket_id: 786}}]
  - id: assign-ticket-1
    prompt: "Assign ticket 3540 to Noor."
    expect: [{assign_ticket: {ticket_id: 3540, agent: {$contains: noor}}}]
  - id: assign-ticket-2
    prompt: "Give 918 to Felix."
    expect: [{assign_ticket: {ticket_id: 918, agent: {$contains: felix}}}]
  - id: assign-ticket-3
    prompt: "Ingrid should take over #4175."
    expect: [{assign_ticket: {ticket_id: 4175, agent: {$contains: ingrid}}}]
  - id: transfer-ticket-1
    prompt: "Move ticket 2653 to the billing team."
    expect: [{transfer_ticket: {ticket_id: 2653, team: billing}}]
  - id: transfer-ticket-2
    prompt: "Transfer 807 to sales."
    expect: [{transfer_ticket: {ticket_id: 807, team: sales}}]
  - id: transfer-ticket-3
    prompt: "5390 is one for the technical folks, send it over."
    expect: [{transfer_ticket: {ticket_id: 5390, team: technical}}]
  - id: escalate-ticket-1
    prompt: "Escalate ticket 1936."
    expect: [{escalate_ticket: {ticket_id: 1936}}]
  - id: escalate-ticket-2
    prompt: "The customer on 463 demands a manager."
    expect: [{escalate_ticket: {ticket_id: 463}}]
  - id: escalate-ticket-3
    prompt: "I need a supervisor to look at #7208."
    expect: [{escalate_ticket: {ticket_id: 7208}}]
  - id: set-priority-1
    prompt: "Set the priority of ticket 3867 to high."
    expect: [{set_priority: {ticket_id: 3867, priority: {$contains: high}}}]
  - id: set-priority-2
    prompt: "Make 594 urgent."
    expect: [{set_priority: {ticket_id: 594, priority: {$contains: urgent}}}]
  - id: set-priority-3
    prompt: "Drop #2401 to low priority."
    expect: [{set_priority: {ticket_id: 2401, priority: {$contains: low}}}]
  - id: merge-tickets-1
    prompt: "Merge ticket 1122 into 1098."
    expect: [{merge_tickets: {source_id: 1122, target_id: 1098}}]
  - id: merge-tickets-2
    prompt: "643 is a duplicate, fold it into 640."
    expect: [{merge_tickets: {source_id: 643, target_id: 640}}]
  - id: merge-tickets-3
    prompt: "Combine #5814 into #5777."
    expect: [{merge_tickets: {source_id: 5814, target_id: 5777}}]
  - id: add-tag-1
    prompt: "Tag ticket 2589 with outage."
    expect: [{add_tag: {ticket_id: 2589, tag: {$contains: outage}}}]
  - id: add-tag-2
    prompt: "Put the label enterprise on 716."
    expect: [{add_tag: {ticket_id: 716, tag: {$contains: enterprise}}}]
  - id: add-tag-3
    prompt: "add the tag android to #4932"
    expect: [{add_tag: {ticket_id: 4932, tag: {$contains: android}}}]
  - id: remove-tag-1
    prompt: "Remove the beta tag from ticket 3205."
    expect: [{remove_tag: {ticket_id: 3205, tag: {$contains: beta}}}]
  - id: remove-tag-2
    prompt: "Ticket 871 shouldn't be tagged legal any more."
    expect: [{remove_tag: {ticket_id: 871, tag: {$contains: legal}}}]
  - id: remove-tag-3
    prompt: "Take the label churn off 6048."
    expect: [{remove_tag: {ticket_id: 6048, tag: {$contains: churn}}}]
  - id: add-comment-1
    prompt: "Comment on ticket 1663: your replacement has shipped."
    expect: [{add_comment: {ticket_id: 1663, body: {$contains: shipped}}}]
  - id: add-comment-2
    prompt: "Tell the customer on 529 that a fix is coming on Friday."
    expect: [{add_comment: {ticket_id: 529, body: {$contains: friday}}}]
  - id: add-comment-3
    prompt: "Reply on #3774 and ask for a screenshot."
    expect: [{add_comment: {ticket_id: 3774, body: {$contains: screenshot}}}]
  - id: add-note-1
    prompt: "Add a note to ticket 2046: waiting for the warehouse."
    expect: [{add_note: {ticket_id: 2046, body: {$contains: warehouse}}}]
  - id: add-note-2
    prompt: "Leave an internal note on 693 that this looks like fraud."
    expect: [{add_note: {ticket_id: 693, body: {$contains: fraud}}}]
  - id: add-note-3
    prompt: "Jot down on #4518, for the team only, that I left a voicemail."
    expect: [{add_note: {ticket_id: 4518, body: {$contains: voicemail}}}]
  - id: list-comments-1
    prompt: "Show the comments on ticket 1309."
    expect: [{list_comments: {ticket_id: 1309}}]
  - id: list-comments-2
    prompt: "What has the customer written on 842 so far?"
    expect: [{list_comments: {ticket_id: 842}}]
  - id: list-comments-3
    prompt: "Let me read the conversation in #5127."
    expect: [{list_comments: {ticket_id: 5127}}]
  - id: get-ticket-history-1
    prompt: "Show the audit log for ticket 2872."
    expect: [{get_ticket_history: {ticket_id: 2872}}]
  - id: get-ticket-history-2
    prompt: "Who changed the priority of 615, and when?"
    expect: [{get_ticket_history: {ticket_id: 615}}]
  - id: get-ticket-history-3
    prompt: "I want the change history of #3956."
    expect: [{get_ticket_history: {ticket_id: 3956}}]
  - id: get-sla-1
    prompt: "What's the SLA on ticket 1741?"
    expect: [{get_sla: {ticket_id: 1741}}]
  - id: get-sla-2
    prompt: "How long until 488 breaches its response deadline?"
    expect: [{get_sla: {ticket_id: 488}}]
  - id: get-sla-3
    prompt: "Check whether #6293 is within SLA."
    expect: [{get_sla: {ticket_id: 6293}}]
  - id: log-time-1
    prompt: "Log 25 minutes on ticket 2135."
    expect: [{log_time: {ticket_id: 2135, duration: 25}}]
  - id: log-time-2
    prompt: "I spent 40 minutes on 759, record that."
    expect: [{log_time: {ticket_id: 759, duration: 40}}]
  - id: log-time-3
    prompt: "Book 10 min of work to #4680."
    expect: [{log_time: {ticket_id: 4680, duration: 10}}]
  - id: list-macros-1
    prompt: "Which macros do we have?"
    expect: [list_macros]
  - id: list-macros-2
    prompt: "Show me the saved replies."
    expect: [list_macros]
  - id: list-macros-3
    prompt: "What canned responses can I use?"
    expect: [list_macros]
  - id: apply-macro-1
    prompt: "Run the macro welcome on ticket 1594."
    expect: [{apply_macro: {ticket_id: 1594, macro: {$contains: welcome}}}]
  - id: apply-macro-2
    prompt: "Apply the shipping-delay macro to 836."
    expect: [{apply_macro: {ticket_id: 836, macro: {$contains: shipping}}}]
  - id: apply-macro-3
    prompt: "Use the saved reply called apology on #3423."
    expect: [{apply_macro: {ticket_id: 3423, macro: {$contains: apology}}}]
  - id: get-customer-1
    prompt: "Show the profile of anya@example.org."
    expect: [{get_customer: {email: anya@example.org}}]
  - id: get-customer-2
    prompt: "Who is the customer behind joel@example.net?"
    expect: [{get_customer: {email: joel@example.net}}]
  - id: get-customer-3
    prompt: "What phone number do we have for sven@example.com?"
    expect: [{get_customer: {email: sven@example.com}}]
  - id: search-customers-1
    prompt: "Find customers named Okafor."
    expect: [{search_customers: {query: {$contains: okafor}}}]
  - id: search-customers-2
    prompt: "Do we have a Beatriz on file? I don't have her email."
    expect: [{search_customers: {query: {$contains: beatriz}}}]
  - id: search-customers-3
    prompt: "look up the customer called Lindqvist"
    expect: [{search_customers: {query: {$contains: lindqvist}}}]
  - id: create-customer-1
    prompt: "Add a customer: Hana Sato, hana@example.org."
    expect: [{create_customer: {email: hana@example.org, name: {$contains: sato}}}]
  - id: create-customer-2
    prompt: "Register Paul Meyer with the address paul@example.net."
    expect: [{create_customer: {email: paul@example.net, name: {$contains: meyer}}}]
  - id: create-customer-3
    prompt: "Zara Malik (zara@example.com) isn't in the system yet, set her up."
    expect: [{create_customer: {email: zara@example.com, name: {$contains: malik}}}]
  - id: update-customer-1
    prompt: "Change the phone number of ivo@example.org to 555-0142."
    expect: [{update_customer: {email: ivo@example.org, phone: {$contains: "0142"}}}]
  - id: update-customer-2
    prompt: "nora@example.net got married, her name is now Nora Quinn."
    expect: [{update_customer: {email: nora@example.net, name: {$contains: quinn}}}]
  - id: update-customer-3
    prompt: "Update eli@example.com: new phone 555-0177."
    expect: [{update_customer: {email: eli@example.com, phone: {$contains: "0177"}}}]
  - id: block-customer-1
    prompt: "Block troll@example.org."
    expect: [{block_customer: {email: troll@example.org}}]
  - id: block-customer-2
    prompt: "Don't let rex@example.net open any more tickets."
    expect: [{block_customer: {email: rex@example.net}}]
  - id: block-customer-3
    prompt: "Ban vic@example.com, the messages are abusive."
    expect: [{block_customer: {email: vic@example.com}}]
  - id: get-organization-1
    prompt: "Show the organization Bluefern."
    expect: [{get_organization: {name: {$contains: bluefern}}}]
  - id: get-organization-2
    prompt: "What plan is Quillworks on?"
    expect: [{get_organization: {name: {$contains: quillworks}}}]
  - id: get-organization-3
    prompt: "Get me the company record for Tarnfield."
    expect: [{get_organization: {name: {$contains: tarnfield}}}]
  - id: get-agent-1
    prompt: "Show agent Noor's profile."
    expect: [{get_agent: {name: {$contains: noor}}}]
  - id: get-agent-2
    prompt: "How busy is Felix at the moment?"
    expect: [{get_agent: {name: {$contains: felix}}}]
  - id: get-agent-3
    prompt: "What's Ingrid's workload?"
    expect: [{get_agent: {name: {$contains: ingrid}}}]
  - id: list-agents-1
    prompt: "List the agents in sales."
    expect: [{list_agents: {team: sales}}]
  - id: list-agents-2
    prompt: "Who works on the technical team?"
    expect: [{list_agents: {team: technical}}]
  - id: list-agents-3
    prompt: "which colleagues are in billing?"
    expect: [{list_agents: {team: billing}}]
  - id: set-status-1
    prompt: "Set my status to away."
    expect: [{set_status: {status: away}}]
  - id: set-status-2
    prompt: "I'm done for today, put me offline."
    expect: [{set_status: {status: offline}}]
  - id: set-status-3
    prompt: "Back from lunch, show me as online."
    expect: [{set_status: {status: online}}]
  - id: search-articles-1
    prompt: "Search the help center for two-factor."
    expect: [{search_articles: {query: {$contains: factor}}}]
  - id: search-articles-2
    prompt: "Is there an article on importing contacts?"
    expect: [{search_articles: {query: {$contains: import}}}]
  - id: search-articles-3
    prompt: "Do our docs explain webhooks?"
    expect: [{search_articles: {query: {$contains: webhook}}}]
  - id: get-article-1
    prompt: "Open article 58."
    expect: [{get_article: {article_id: 58}}]
  - id: get-article-2
    prompt: "What does help article 214 say?"
    expect: [{get_article: {article_id: 214}}]
  - id: get-article-3
    prompt: "Show me the text of article #97."
    expect: [{get_article: {article_id: 97}}]
  - id: publish-article-1
    prompt: "Publish article 133."
    expect: [{publish_article: {article_id: 133}}]
  - id: publish-article-2
    prompt: "Draft 76 is approved, make it live in the help center."
    expect: [{publish_article: {article_id: 76}}]
  - id: publish-article-3
    prompt: "put article 305 online"
    expect: [{publish_article: {article_id: 305}}]
  - id: get-invoice-1
    prompt: "Show invoice INV-3382."
    expect: [{get_invoice: {invoice_id: INV-3382}}]
  - id: get-invoice-2
    prompt: "How much was INV-907 for?"
    expect: [{get_invoice: {invoice_id: INV-907}}]
  - id: get-invoice-3
    prompt: "Has invoice INV-5561 been paid?"
    expect: [{get_invoice: {invoice_id: INV-5561}}]
  - id: list-invoices-1
    prompt: "List the invoices of greta@example.org."
    expect: [{list_invoices: {email: greta@example.org}}]
  - id: list-invoices-2
    prompt: "What have we billed tom@example.net so far?"
    expect: [{list_invoices: {email: tom@example.net}}]
  - id: list-invoices-3
    prompt: "I need all invoices for yuki@example.com"
    expect: [{list_invoices: {email: yuki@example.com}}]
  - id: refund-invoice-1
    prompt: "Refund invoice INV-2618."
    expect: [{refund_invoice: {invoice_id: INV-2618}}]
  - id: refund-invoice-2
    prompt: "Give the customer their money back for INV-744."
    expect: [{refund_invoice: {invoice_id: INV-744}}]
  - id: refund-invoice-3
    prompt: "INV-4090 was charged by mistake, refund it in full."
    expect: [{refund_invoice: {invoice_id: INV-4090}}]
  - id: get-csat-1
    prompt: "Show this week's CSAT."
    expect: [{get_csat: {period: week}}]
  - id: get-csat-2
    prompt: "Were our customers happy with us over the month?"
    expect: [{get_csat: {period: month}}]
  - id: get-csat-3
    prompt: "Get the satisfaction score for the day."
    expect: [{get_csat: {period: day}}]
  - id: get-volume-1
    prompt: "Show the ticket volume for the month."
    expect: [{get_volume: {period: month}}]
  - id: get-volume-2
    prompt: "How many tickets came in today?"
    expect: [{get_volume: {period: day}}]
  - id: get-volume-3
    prompt: "Get the weekly volume report."
    expect: [{get_volume: {period: week}}]
  - id: no-call-1
    prompt: "Hi there, how are you?"
    expect: []
  - id: no-call-2
    prompt: "Thanks, that's all I needed."
    expect: []
  - id: no-call-3
    prompt: "What does the abbreviation FYI stand for?"
    expect: []
  - id: no-call-4
    prompt: "Give me a tip for staying calm with angry callers."
    expect: []
  - id: no-call-5
    prompt: "never mind, I found it myself"
    expect: []
