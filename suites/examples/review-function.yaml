# Structured output by a forced function: the call's arguments are the output.
name: review-function
system: Extract the facts from a film review.
tool_choice: record_review
tools:
  - name: record_review
    description: Record the facts of a film review.
    strict: true
    parameters:
      type: object
      properties:
        title: {type: string, description: The film's title.}
        rating: {type: integer, description: Stars out of five.}
        sentiment: {type: string, enum: [positive, mixed, negative], description: The reviewer's overall feeling.}
      required: [title, rating, sentiment]
      additionalProperties: false
cases:
  - id: praise
    prompt: 'A positive review of "Metropolis": still dazzling, 5 stars.'
    expect: [{record_review: {title: {$text: Metropolis}, rating: 5, sentiment: positive}}]
  - id: complaint
    prompt: '"Nosferatu" bored me stiff and I left early. 1 star.'
    expect: [{record_review: {title: {$text: Nosferatu}, rating: 1, sentiment: negative}}]
