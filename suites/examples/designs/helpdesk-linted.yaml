# Each warning of `tooltrial lint` mended as it advises, and nothing else. Only many-tools is left.
design:
  add:
    - name: fetch_ticket
      description: "Old way to read one ticket by its number. Deprecated: use get_ticket. To search, use search_tickets."
      parameters:
        type: object
        properties:
          ticket_id: {type: integer, description: Ticket number}
        required: [ticket_id]
    - name: find_tickets
      description: "Old keyword search. Deprecated: use search_tickets."
      parameters:
        type: object
        properties:
          text: {type: string, description: "Words to look for, such as login"}
        required: [text]
    - name: list_open_tickets
      description: List the tickets that await an agent. For those that wait on the customer, use list_pending_tickets.
      parameters:
        type: object
        properties:
          limit: {type: integer, description: Most results to return}
    - name: list_pending_tickets
      description: List the tickets that wait on the customer. For those that await an agent, use list_open_tickets.
      parameters:
        type: object
        properties:
          limit: {type: integer, description: Most results to return}
    - name: list_solved_tickets
      description: List the tickets that have been resolved. Not for those that still need work.
      parameters:
        type: object
        properties:
          limit: {type: integer, description: Most results to return}
    - name: snooze_ticket
      description: Hide a ticket from the queue until a date.
      parameters:
        type: object
        properties:
          ticket_id: {type: integer, description: Ticket number}
          until: {type: string, description: "When it comes back, such as 2030-01-31", format: date}
        required: [ticket_id, until]
    - name: mark_spam
      description: Flag a ticket as unwanted mail. Not for a real customer's request.
      parameters:
        type: object
        properties:
          ticket_id: {type: integer, description: "Ticket number, such as 1234"}
        required: [ticket_id]
    - name: transfer_ticket
      description: Assign a ticket to a team.
      parameters:
        type: object
        properties:
          ticket_id: {type: integer, description: Ticket number}
          team: {type: string, enum: [billing, technical, sales], description: "The team that takes it, such as billing"}
        required: [ticket_id, team]
    - name: set_priority
      description: Set a ticket's priority.
      parameters:
        type: object
        properties:
          ticket_id: {type: integer, description: Ticket number}
          priority: {type: string, description: The new priority, enum: [low, normal, high, urgent]}
        required: [ticket_id, priority]
    - name: add_tag
      description: Add a tag to a ticket.
      parameters:
        type: object
        properties:
          ticket_id: {type: integer, description: Ticket number}
          tag: {type: string, description: "The tag to add, such as mobile"}
        required: [ticket_id, tag]
    - name: remove_tag
      description: Remove a tag from a ticket.
      parameters:
        type: object
        properties:
          ticket_id: {type: integer, description: Ticket number}
          tag: {type: string, description: "The tag to remove, such as mobile"}
        required: [ticket_id, tag]
    - name: get_sla
      description: Get the time by which a ticket must be answered. Not for its other details.
      parameters:
        type: object
        properties:
          ticket_id: {type: integer, description: "Ticket number, such as 1234"}
        required: [ticket_id]
    - name: log_time
      description: Log time spent on a ticket.
      parameters:
        type: object
        properties:
          ticket_id: {type: integer, description: Ticket number}
          duration: {type: integer, description: "Time spent, in minutes"}
        required: [ticket_id, duration]
    - name: update_customer
      description: Update a customer.
      parameters:
        type: object
        properties:
          email: {type: string, description: Customer's email}
          name: {type: string, description: Full name}
          phone: {type: string, description: "Phone number, such as 555-0100"}
        required: [email]
    - name: list_agents
      description: List the agents in a team.
      parameters:
        type: object
        properties:
          team: {type: string, enum: [billing, technical, sales], description: "The team to list, such as billing"}
        required: [team]
    - name: set_status
      description: Set the signed-in agent's own availability. Not for a ticket's status.
      parameters:
        type: object
        properties:
          status: {type: string, enum: [online, away, offline], description: "The availability, such as away"}
        required: [status]
    - name: search_articles
      description: Search the help center by keyword. With an article's number, use get_article.
      parameters:
        type: object
        properties:
          query: {type: string, description: Words to look for}
        required: [query]
    - name: get_article
      description: Read one article by its number. Without a number, use search_articles.
      parameters:
        type: object
        properties:
          article_id: {type: integer, description: Article number}
        required: [article_id]
    - name: get_csat
      description: Get the CSAT report.
      parameters:
        type: object
        properties:
          period: {type: string, enum: [day, week, month], description: "The span to report on, such as week"}
        required: [period]
    - name: get_volume
      description: Get the ticket volume report.
      parameters:
        type: object
        properties:
          period: {type: string, enum: [day, week, month], description: "The span to report on, such as week"}
        required: [period]
