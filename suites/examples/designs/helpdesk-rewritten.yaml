# New descriptions for the tools that the `design` cases confused. Names and parameters stay.
design:
  add:
    - name: get_ticket
      description: "Read one ticket by its number: subject, status and requester. It changes nothing."
      parameters:
        type: object
        properties:
          ticket_id: {type: integer, description: Ticket number}
        required: [ticket_id]
    - name: search_tickets
      description: Search the text of existing tickets for a keyword or a topic.
      parameters:
        type: object
        properties:
          query: {type: string, description: Words to look for}
        required: [query]
    - name: list_open_tickets
      description: List the queue of open tickets, from all customers.
      parameters:
        type: object
        properties:
          limit: {type: integer, description: Most results to return}
    - name: list_pending_tickets
      description: "List pending tickets: those that are waiting on the customer."
      parameters:
        type: object
        properties:
          limit: {type: integer, description: Most results to return}
    - name: list_solved_tickets
      description: "List solved tickets: those that have been resolved."
      parameters:
        type: object
        properties:
          limit: {type: integer, description: Most results to return}
    - name: list_customer_tickets
      description: List all the tickets that one customer has opened, by their email address.
      parameters:
        type: object
        properties:
          email: {type: string, description: Customer's email}
        required: [email]
    - name: create_ticket
      description: Open a new ticket for a customer who reports a problem.
      parameters:
        type: object
        properties:
          email: {type: string, description: Customer's email}
          subject: {type: string, description: Short summary}
        required: [email, subject]
    - name: snooze_ticket
      description: Snooze, park or postpone a ticket until a date.
      parameters:
        type: object
        properties:
          ticket_id: {type: integer, description: Ticket number}
          until: {type: string, description: When it comes back}
        required: [ticket_id, until]
    - name: delete_ticket
      description: Delete a whole ticket, removing it from the system permanently.
      parameters:
        type: object
        properties:
          ticket_id: {type: integer, description: Ticket number}
        required: [ticket_id]
    - name: transfer_ticket
      description: "Route or move a ticket to a team: billing, technical or sales."
      parameters:
        type: object
        properties:
          ticket_id: {type: integer, description: Ticket number}
          team: {type: string, enum: [billing, technical, sales]}
        required: [ticket_id, team]
    - name: merge_tickets
      description: Merge, fold or combine a duplicate ticket into another ticket.
      parameters:
        type: object
        properties:
          source_id: {type: integer, description: The duplicate}
          target_id: {type: integer, description: The ticket to keep}
        required: [source_id, target_id]
    - name: add_tag
      description: "Tag a ticket: put a label on it."
      parameters:
        type: object
        properties:
          ticket_id: {type: integer, description: Ticket number}
          tag: {type: string}
        required: [ticket_id, tag]
    - name: remove_tag
      description: "Untag a ticket: take a label off it."
      parameters:
        type: object
        properties:
          ticket_id: {type: integer, description: Ticket number}
          tag: {type: string}
        required: [ticket_id, tag]
    - name: list_comments
      description: Read the comments and replies that have been posted on a ticket.
      parameters:
        type: object
        properties:
          ticket_id: {type: integer, description: Ticket number}
        required: [ticket_id]
    - name: get_customer
      description: Look up who a customer is, by their email address.
      parameters:
        type: object
        properties:
          email: {type: string, description: Customer's email}
        required: [email]
    - name: get_user
      description: Deprecated. Do not call.
      parameters:
        type: object
        properties:
          email: {type: string, description: Customer's email}
        required: [email]
    - name: update_customer
      description: Change a customer's name or phone number to a new one.
      parameters:
        type: object
        properties:
          email: {type: string, description: Customer's email}
          name: {type: string, description: Full name}
          phone: {type: string}
        required: [email]
    - name: block_customer
      description: Block an email address, so that no more tickets are accepted from it.
      parameters:
        type: object
        properties:
          email: {type: string, description: Customer's email}
        required: [email]
    - name: get_agent
      description: "Look up one support agent by name: their profile and workload."
      parameters:
        type: object
        properties:
          name: {type: string, description: Agent's name}
        required: [name]
    - name: list_agents
      description: "List the names of the people on a team: billing, technical or sales."
      parameters:
        type: object
        properties:
          team: {type: string, enum: [billing, technical, sales]}
        required: [team]
    - name: set_status
      description: Show me, the signed-in agent, as online, away or offline.
      parameters:
        type: object
        properties:
          status: {type: string, enum: [online, away, offline]}
        required: [status]
    - name: get_article
      description: Read a help center article by its number. Not for tickets.
      parameters:
        type: object
        properties:
          article_id: {type: integer, description: Article number}
        required: [article_id]
    - name: get_invoice
      description: "Read one invoice by its id: the amount and whether it is paid."
      parameters:
        type: object
        properties:
          invoice_id: {type: string, description: Such as INV-100}
        required: [invoice_id]
    - name: list_invoices
      description: List all the invoices (bills) sent to a customer's email address.
      parameters:
        type: object
        properties:
          email: {type: string, description: Customer's email}
        required: [email]
    - name: get_csat
      description: Report how satisfied customers were (CSAT) over a day, week or month.
      parameters:
        type: object
        properties:
          period: {type: string, enum: [day, week, month]}
        required: [period]
    - name: get_volume
      description: Count the new tickets over a day, week or month.
      parameters:
        type: object
        properties:
          period: {type: string, enum: [day, week, month]}
        required: [period]
