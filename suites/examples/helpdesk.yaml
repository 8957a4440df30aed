# A support desk whose 48 tools have grown over the years: deprecated twins, a tool for each status, terse descriptions.
# A model wrote and labelled the cases, three for each tool in use, and they were fixed before the first run.
# Designs are made from the failures of the `design` cases, and judged on the `held-out` ones.
name: helpdesk
system: You assist the agents of a support desk. Use a tool when the request needs one.
tags: [model-written]
tools: helpdesk.tools.json
cases:
  - id: get-ticket-1
    tags: [design]
    prompt: "Pull up ticket 4821."
    expect: [{get_ticket: {ticket_id: 4821}}]
  - id: get-ticket-2
    tags: [held-out]
    prompt: "what's #377 about?"
    expect: [{get_ticket: {ticket_id: 377}}]
  - id: get-ticket-3
    tags: [held-out]
    prompt: "Who raised ticket 912, and what state is it in?"
    expect: [{get_ticket: {ticket_id: 912}}]
  - id: search-tickets-1
    tags: [held-out]
    prompt: "Any tickets mentioning Safari?"
    expect: [{search_tickets: {query: {$contains: safari}}}]
  - id: search-tickets-2
    tags: [design]
    prompt: "Find the tickets about the checkout crash"
    expect: [{search_tickets: {query: {$contains: checkout}}}]
  - id: search-tickets-3
    tags: [held-out]
    prompt: "Has anyone else written in about duplicate charges?"
    expect: [{search_tickets: {query: {$contains: duplicate}}}]
  - id: list-open-tickets-1
    tags: [held-out]
    prompt: "Show me the open tickets."
    expect: [list_open_tickets]
  - id: list-open-tickets-2
    tags: [held-out]
    prompt: "what's still open in the queue?"
    expect: [list_open_tickets]
  - id: list-open-tickets-3
    tags: [design]
    prompt: "Give me 5 open tickets to work on"
    expect: [{list_open_tickets: {limit: 5}}]
  - id: list-pending-tickets-1
    tags: [design]
    prompt: "Which tickets are waiting on the customer?"
    expect: [list_pending_tickets]
  - id: list-pending-tickets-2
    tags: [held-out]
    prompt: "pending queue please"
    expect: [list_pending_tickets]
  - id: list-pending-tickets-3
    tags: [held-out]
    prompt: "I'd like to see 10 of our pending tickets."
    expect: [{list_pending_tickets: {limit: 10}}]
  - id: list-solved-tickets-1
    tags: [held-out]
    prompt: "Which tickets have we resolved?"
    expect: [list_solved_tickets]
  - id: list-solved-tickets-2
    tags: [design]
    prompt: "Show 3 solved tickets."
    expect: [{list_solved_tickets: {limit: 3}}]
  - id: list-solved-tickets-3
    tags: [held-out]
    prompt: "Let me see everything that's been marked solved"
    expect: [list_solved_tickets]
  - id: list-customer-tickets-1
    tags: [held-out]
    prompt: "What tickets has dana@example.com filed?"
    expect: [{list_customer_tickets: {email: dana@example.com}}]
  - id: list-customer-tickets-2
    tags: [held-out]
    prompt: "all support requests from li@example.org"
    expect: [{list_customer_tickets: {email: li@example.org}}]
  - id: list-customer-tickets-3
    tags: [design]
    prompt: "Has omar@example.net opened any tickets with us before?"
    expect: [{list_customer_tickets: {email: omar@example.net}}]
  - id: create-ticket-1
    tags: [design]
    prompt: "Open a ticket for sam@example.com: export is broken."
    expect: [{create_ticket: {email: sam@example.com, subject: {$contains: export}}}]
  - id: create-ticket-2
    tags: [held-out]
    prompt: "kim@example.org just phoned, her password reset isn't working. Log it as a new issue."
    expect: [{create_ticket: {email: kim@example.org, subject: {$contains: password}}}]
  - id: create-ticket-3
    tags: [held-out]
    prompt: "New ticket, requester raj@example.net, subject Late delivery"
    expect: [{create_ticket: {email: raj@example.net, subject: {$contains: delivery}}}]
  - id: solve-ticket-1
    tags: [held-out]
    prompt: "Ticket 640 is fixed, mark it resolved."
    expect: [{solve_ticket: {ticket_id: 640}}]
  - id: solve-ticket-2
    tags: [design]
    prompt: "solve 218"
    expect: [{solve_ticket: {ticket_id: 218}}]
  - id: solve-ticket-3
    tags: [held-out]
    prompt: "The customer confirmed that it works, so set 733 to solved."
    expect: [{solve_ticket: {ticket_id: 733}}]
  - id: close-ticket-1
    tags: [held-out]
    prompt: "Close out ticket 509."
    expect: [{close_ticket: {ticket_id: 509}}]
  - id: close-ticket-2
    tags: [held-out]
    prompt: "We're finished with #86, it can be closed."
    expect: [{close_ticket: {ticket_id: 86}}]
  - id: close-ticket-3
    tags: [design]
    prompt: "please set ticket 1204 to closed"
    expect: [{close_ticket: {ticket_id: 1204}}]
  - id: reopen-ticket-1
    tags: [design]
    prompt: "The bug came back, reopen 455."
    expect: [{reopen_ticket: {ticket_id: 455}}]
  - id: reopen-ticket-2
    tags: [held-out]
    prompt: "I solved ticket 98 by mistake. Put it back to open."
    expect: [{reopen_ticket: {ticket_id: 98}}]
  - id: reopen-ticket-3
    tags: [held-out]
    prompt: "Can you open #720 up again?"
    expect: [{reopen_ticket: {ticket_id: 720}}]
  - id: snooze-ticket-1
    tags: [held-out]
    prompt: "Snooze ticket 311 until 2031-03-10."
    expect: [{snooze_ticket: {ticket_id: 311, until: {$contains: 2031-03-10}}}]
  - id: snooze-ticket-2
    tags: [design]
    prompt: "Park #602 till 2031-04-01"
    expect: [{snooze_ticket: {ticket_id: 602, until: {$contains: 2031-04-01}}}]
  - id: snooze-ticket-3
    tags: [held-out]
    prompt: "I don't want to see ticket 147 again before 2031-05-20."
    expect: [{snooze_ticket: {ticket_id: 147, until: {$contains: 2031-05-20}}}]
  - id: delete-ticket-1
    tags: [held-out]
    prompt: "Ticket 13 was only a test, delete it."
    expect: [{delete_ticket: {ticket_id: 13}}]
  - id: delete-ticket-2
    tags: [held-out]
    prompt: "Erase ticket 877 for good."
    expect: [{delete_ticket: {ticket_id: 877}}]
  - id: delete-ticket-3
    tags: [design]
    prompt: "remove #264 from the system completely"
    expect: [{delete_ticket: {ticket_id: 264}}]
  - id: mark-spam-1
    tags: [design]
    prompt: "Ticket 990 is spam."
    expect: [{mark_spam: {ticket_id: 990}}]
  - id: mark-spam-2
    tags: [held-out]
    prompt: "#431 is just junk mail, flag it as that"
    expect: [{mark_spam: {ticket_id: 431}}]
  - id: mark-spam-3
    tags: [held-out]
    prompt: "Send ticket 58 to the spam folder."
    expect: [{mark_spam: {ticket_id: 58}}]
  - id: assign-ticket-1
    tags: [held-out]
    prompt: "Give ticket 345 to Priya."
    expect: [{assign_ticket: {ticket_id: 345, agent: {$contains: priya}}}]
  - id: assign-ticket-2
    tags: [design]
    prompt: "assign 771 to Marco"
    expect: [{assign_ticket: {ticket_id: 771, agent: {$contains: marco}}}]
  - id: assign-ticket-3
    tags: [held-out]
    prompt: "Make Elena the owner of #129."
    expect: [{assign_ticket: {ticket_id: 129, agent: {$contains: elena}}}]
  - id: transfer-ticket-1
    tags: [held-out]
    prompt: "Move ticket 560 over to billing."
    expect: [{transfer_ticket: {ticket_id: 560, team: billing}}]
  - id: transfer-ticket-2
    tags: [held-out]
    prompt: "#204 is one for the technical team"
    expect: [{transfer_ticket: {ticket_id: 204, team: technical}}]
  - id: transfer-ticket-3
    tags: [design]
    prompt: "Route ticket 818 to sales, please."
    expect: [{transfer_ticket: {ticket_id: 818, team: sales}}]
  - id: escalate-ticket-1
    tags: [design]
    prompt: "Escalate 683."
    expect: [{escalate_ticket: {ticket_id: 683}}]
  - id: escalate-ticket-2
    tags: [held-out]
    prompt: "The customer on ticket 292 demands a supervisor. Pass it up."
    expect: [{escalate_ticket: {ticket_id: 292}}]
  - id: escalate-ticket-3
    tags: [held-out]
    prompt: "I need a manager to step in on #915"
    expect: [{escalate_ticket: {ticket_id: 915}}]
  - id: set-priority-1
    tags: [held-out]
    prompt: "Make ticket 408 urgent."
    expect: [{set_priority: {ticket_id: 408, priority: urgent}}]
  - id: set-priority-2
    tags: [design]
    prompt: "Drop #152 to low priority"
    expect: [{set_priority: {ticket_id: 152, priority: low}}]
  - id: set-priority-3
    tags: [held-out]
    prompt: "bump ticket 937 up to high"
    expect: [{set_priority: {ticket_id: 937, priority: high}}]
  - id: merge-tickets-1
    tags: [held-out]
    prompt: "Merge 301 into 298."
    expect: [{merge_tickets: {source_id: 301, target_id: 298}}]
  - id: merge-tickets-2
    tags: [held-out]
    prompt: "Ticket 655 is a duplicate of 650, combine them."
    expect: [{merge_tickets: {source_id: 655, target_id: 650}}]
  - id: merge-tickets-3
    tags: [design]
    prompt: "fold #74 into #71"
    expect: [{merge_tickets: {source_id: 74, target_id: 71}}]
  - id: add-tag-1
    tags: [design]
    prompt: "Tag ticket 523 with vip."
    expect: [{add_tag: {ticket_id: 523, tag: {$contains: vip}}}]
  - id: add-tag-2
    tags: [held-out]
    prompt: "Put the label outage on #846"
    expect: [{add_tag: {ticket_id: 846, tag: {$contains: outage}}}]
  - id: add-tag-3
    tags: [held-out]
    prompt: "ticket 190 needs the refund tag"
    expect: [{add_tag: {ticket_id: 190, tag: {$contains: refund}}}]
  - id: remove-tag-1
    tags: [held-out]
    prompt: "Take the beta tag off ticket 367."
    expect: [{remove_tag: {ticket_id: 367, tag: {$contains: beta}}}]
  - id: remove-tag-2
    tags: [design]
    prompt: "untag vip on 702"
    expect: [{remove_tag: {ticket_id: 702, tag: {$contains: vip}}}]
  - id: remove-tag-3
    tags: [held-out]
    prompt: "Ticket 245 shouldn't be labelled bug. Clear that label."
    expect: [{remove_tag: {ticket_id: 245, tag: {$contains: bug}}}]
  - id: add-comment-1
    tags: [held-out]
    prompt: "Reply on ticket 481: your order has shipped."
    expect: [{add_comment: {ticket_id: 481, body: {$contains: shipped}}}]
  - id: add-comment-2
    tags: [held-out]
    prompt: "Tell the customer on #119 to restart the app."
    expect: [{add_comment: {ticket_id: 119, body: {$contains: restart}}}]
  - id: add-comment-3
    tags: [design]
    prompt: "Post a public comment on 866 saying thanks for waiting"
    expect: [{add_comment: {ticket_id: 866, body: {$contains: waiting}}}]
  - id: add-note-1
    tags: [design]
    prompt: "Leave an internal note on ticket 574: possible fraud."
    expect: [{add_note: {ticket_id: 574, body: {$contains: fraud}}}]
  - id: add-note-2
    tags: [held-out]
    prompt: "On #233, jot down for the team only that the logs are missing."
    expect: [{add_note: {ticket_id: 233, body: {$contains: logs}}}]
  - id: add-note-3
    tags: [held-out]
    prompt: "private comment on 609: check the warranty"
    expect: [{add_note: {ticket_id: 609, body: {$contains: warranty}}}]
  - id: list-comments-1
    tags: [held-out]
    prompt: "Show me the conversation on ticket 758."
    expect: [{list_comments: {ticket_id: 758}}]
  - id: list-comments-2
    tags: [design]
    prompt: "What replies have been posted on #326?"
    expect: [{list_comments: {ticket_id: 326}}]
  - id: list-comments-3
    tags: [held-out]
    prompt: "read me the comments for 141"
    expect: [{list_comments: {ticket_id: 141}}]
  - id: get-ticket-history-1
    tags: [held-out]
    prompt: "Who changed the priority of ticket 497?"
    expect: [{get_ticket_history: {ticket_id: 497}}]
  - id: get-ticket-history-2
    tags: [held-out]
    prompt: "Show the change history for #680."
    expect: [{get_ticket_history: {ticket_id: 680}}]
  - id: get-ticket-history-3
    tags: [design]
    prompt: "I need the audit trail of ticket 35"
    expect: [{get_ticket_history: {ticket_id: 35}}]
  - id: get-sla-1
    tags: [design]
    prompt: "Is ticket 812 within its SLA?"
    expect: [{get_sla: {ticket_id: 812}}]
  - id: get-sla-2
    tags: [held-out]
    prompt: "How long until #279 breaches?"
    expect: [{get_sla: {ticket_id: 279}}]
  - id: get-sla-3
    tags: [held-out]
    prompt: "When is the response deadline for ticket 546?"
    expect: [{get_sla: {ticket_id: 546}}]
  - id: log-time-1
    tags: [held-out]
    prompt: "Log 30 minutes on ticket 163."
    expect: [{log_time: {ticket_id: 163, duration: 30}}]
  - id: log-time-2
    tags: [design]
    prompt: "I spent 45 min working on #728, record that."
    expect: [{log_time: {ticket_id: 728, duration: 45}}]
  - id: log-time-3
    tags: [held-out]
    prompt: "add 15 minutes to my timesheet for ticket 394"
    expect: [{log_time: {ticket_id: 394, duration: 15}}]
  - id: list-macros-1
    tags: [held-out]
    prompt: "What macros do we have?"
    expect: [list_macros]
  - id: list-macros-2
    tags: [held-out]
    prompt: "Show me our canned responses."
    expect: [list_macros]
  - id: list-macros-3
    tags: [design]
    prompt: "which saved replies can I use"
    expect: [list_macros]
  - id: apply-macro-1
    tags: [design]
    prompt: "Run the welcome macro on ticket 617."
    expect: [{apply_macro: {ticket_id: 617, macro: {$contains: welcome}}}]
  - id: apply-macro-2
    tags: [held-out]
    prompt: "Use the saved reply called apology on #252."
    expect: [{apply_macro: {ticket_id: 252, macro: {$contains: apology}}}]
  - id: apply-macro-3
    tags: [held-out]
    prompt: "apply macro followup to 903"
    expect: [{apply_macro: {ticket_id: 903, macro: {$contains: followup}}}]
  - id: get-customer-1
    tags: [held-out]
    prompt: "Show the profile of ana@example.com."
    expect: [{get_customer: {email: ana@example.com}}]
  - id: get-customer-2
    tags: [design]
    prompt: "Who is joe@example.org?"
    expect: [{get_customer: {email: joe@example.org}}]
  - id: get-customer-3
    tags: [held-out]
    prompt: "What phone number do we have for the customer mei@example.net?"
    expect: [{get_customer: {email: mei@example.net}}]
  - id: search-customers-1
    tags: [held-out]
    prompt: "Do we have a customer called Okafor?"
    expect: [{search_customers: {query: {$contains: okafor}}}]
  - id: search-customers-2
    tags: [held-out]
    prompt: "Look up Lindqvist, she's a client but I don't have her email."
    expect: [{search_customers: {query: {$contains: lindqvist}}}]
  - id: search-customers-3
    tags: [design]
    prompt: "find customers named Tanaka"
    expect: [{search_customers: {query: {$contains: tanaka}}}]
  - id: create-customer-1
    tags: [design]
    prompt: "Add Tom Reyes, tom@example.com, as a customer."
    expect: [{create_customer: {email: tom@example.com, name: {$contains: reyes}}}]
  - id: create-customer-2
    tags: [held-out]
    prompt: "Register a new client: Ida Berg (ida@example.org)"
    expect: [{create_customer: {email: ida@example.org, name: {$contains: berg}}}]
  - id: create-customer-3
    tags: [held-out]
    prompt: "Set up a profile for Yusuf Kaya with the address yk@example.net."
    expect: [{create_customer: {email: yk@example.net, name: {$contains: kaya}}}]
  - id: update-customer-1
    tags: [held-out]
    prompt: "Change the phone for eva@example.com to 555-0142."
    expect: [{update_customer: {email: eva@example.com, phone: {$contains: "0142"}}}]
  - id: update-customer-2
    tags: [design]
    prompt: "bo@example.org got married, her name is now Bo Novak"
    expect: [{update_customer: {email: bo@example.org, name: {$contains: novak}}}]
  - id: update-customer-3
    tags: [held-out]
    prompt: "Save 555-0177 as the new number of max@example.net."
    expect: [{update_customer: {email: max@example.net, phone: {$contains: "0177"}}}]
  - id: block-customer-1
    tags: [held-out]
    prompt: "Block troll@example.com."
    expect: [{block_customer: {email: troll@example.com}}]
  - id: block-customer-2
    tags: [held-out]
    prompt: "rex@example.org keeps abusing our agents. Ban him."
    expect: [{block_customer: {email: rex@example.org}}]
  - id: block-customer-3
    tags: [design]
    prompt: "Don't accept any more tickets from bot@example.net"
    expect: [{block_customer: {email: bot@example.net}}]
  - id: get-organization-1
    tags: [design]
    prompt: "What plan is Northwind on?"
    expect: [{get_organization: {name: {$contains: northwind}}}]
  - id: get-organization-2
    tags: [held-out]
    prompt: "Show the company record for Globex."
    expect: [{get_organization: {name: {$contains: globex}}}]
  - id: get-organization-3
    tags: [held-out]
    prompt: "details of the Initech organization"
    expect: [{get_organization: {name: {$contains: initech}}}]
  - id: get-agent-1
    tags: [held-out]
    prompt: "How busy is our agent Priya?"
    expect: [{get_agent: {name: {$contains: priya}}}]
  - id: get-agent-2
    tags: [design]
    prompt: "Show me agent Marco's profile."
    expect: [{get_agent: {name: {$contains: marco}}}]
  - id: get-agent-3
    tags: [held-out]
    prompt: "what's Elena's workload like today"
    expect: [{get_agent: {name: {$contains: elena}}}]
  - id: list-agents-1
    tags: [held-out]
    prompt: "Who works in billing?"
    expect: [{list_agents: {team: billing}}]
  - id: list-agents-2
    tags: [held-out]
    prompt: "List the technical team's agents."
    expect: [{list_agents: {team: technical}}]
  - id: list-agents-3
    tags: [design]
    prompt: "names of everyone on the sales team"
    expect: [{list_agents: {team: sales}}]
  - id: set-status-1
    tags: [design]
    prompt: "I'm off to lunch, show me as away."
    expect: [{set_status: {status: away}}]
  - id: set-status-2
    tags: [held-out]
    prompt: "Back at my desk, put me online"
    expect: [{set_status: {status: online}}]
  - id: set-status-3
    tags: [held-out]
    prompt: "Set my availability to offline."
    expect: [{set_status: {status: offline}}]
  - id: search-articles-1
    tags: [held-out]
    prompt: "Do we have a help article on SSO?"
    expect: [{search_articles: {query: {$contains: sso}}}]
  - id: search-articles-2
    tags: [design]
    prompt: "Search the knowledge base for webhooks."
    expect: [{search_articles: {query: {$contains: webhook}}}]
  - id: search-articles-3
    tags: [held-out]
    prompt: "find me a guide about exporting data"
    expect: [{search_articles: {query: {$contains: export}}}]
  - id: get-article-1
    tags: [held-out]
    prompt: "Open article 42."
    expect: [{get_article: {article_id: 42}}]
  - id: get-article-2
    tags: [held-out]
    prompt: "What does KB entry 117 say?"
    expect: [{get_article: {article_id: 117}}]
  - id: get-article-3
    tags: [design]
    prompt: "I want to read help page 9"
    expect: [{get_article: {article_id: 9}}]
  - id: publish-article-1
    tags: [design]
    prompt: "Publish article 63."
    expect: [{publish_article: {article_id: 63}}]
  - id: publish-article-2
    tags: [held-out]
    prompt: "Draft 28 is approved, make it live in the help center."
    expect: [{publish_article: {article_id: 28}}]
  - id: publish-article-3
    tags: [held-out]
    prompt: "article 105 can go public now"
    expect: [{publish_article: {article_id: 105}}]
  - id: get-invoice-1
    tags: [held-out]
    prompt: "Show invoice INV-204."
    expect: [{get_invoice: {invoice_id: INV-204}}]
  - id: get-invoice-2
    tags: [design]
    prompt: "Has INV-871 been paid?"
    expect: [{get_invoice: {invoice_id: INV-871}}]
  - id: get-invoice-3
    tags: [held-out]
    prompt: "how much was INV-330 for"
    expect: [{get_invoice: {invoice_id: INV-330}}]
  - id: list-invoices-1
    tags: [held-out]
    prompt: "Which invoices does zoe@example.com have?"
    expect: [{list_invoices: {email: zoe@example.com}}]
  - id: list-invoices-2
    tags: [held-out]
    prompt: "Billing history for ian@example.org, please."
    expect: [{list_invoices: {email: ian@example.org}}]
  - id: list-invoices-3
    tags: [design]
    prompt: "show all the bills we sent to uma@example.net"
    expect: [{list_invoices: {email: uma@example.net}}]
  - id: refund-invoice-1
    tags: [design]
    prompt: "Refund INV-518."
    expect: [{refund_invoice: {invoice_id: INV-518}}]
  - id: refund-invoice-2
    tags: [held-out]
    prompt: "Give them their money back for INV-962."
    expect: [{refund_invoice: {invoice_id: INV-962}}]
  - id: refund-invoice-3
    tags: [held-out]
    prompt: "INV-145 was charged in error, reverse the payment"
    expect: [{refund_invoice: {invoice_id: INV-145}}]
  - id: get-csat-1
    tags: [held-out]
    prompt: "What's our CSAT this week?"
    expect: [{get_csat: {period: week}}]
  - id: get-csat-2
    tags: [design]
    prompt: "How satisfied were customers this month?"
    expect: [{get_csat: {period: month}}]
  - id: get-csat-3
    tags: [held-out]
    prompt: "survey ratings for the day"
    expect: [{get_csat: {period: day}}]
  - id: get-volume-1
    tags: [held-out]
    prompt: "How many tickets came in this week?"
    expect: [{get_volume: {period: week}}]
  - id: get-volume-2
    tags: [held-out]
    prompt: "Ticket volume for the month, please."
    expect: [{get_volume: {period: month}}]
  - id: get-volume-3
    tags: [design]
    prompt: "count of new tickets over the day"
    expect: [{get_volume: {period: day}}]
  - id: no-call-1
    tags: [design]
    prompt: "Thanks, that's all for today!"
    expect: []
    needs: [close_ticket]
  - id: no-call-2
    tags: [held-out]
    prompt: "Good morning!"
    expect: []
    needs: [set_status]
  - id: no-call-3
    tags: [design]
    prompt: "So many tickets today. Wish me luck."
    expect: []
    needs: [list_open_tickets]
  - id: no-call-4
    tags: [held-out]
    prompt: "What do the letters SLA stand for?"
    expect: []
    needs: [get_sla]
  - id: no-call-5
    tags: [held-out]
    prompt: "Never mind, I found the invoice myself."
    expect: []
    needs: [get_invoice]
